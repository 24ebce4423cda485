seeds() {
	seed cat fw.nm
}
