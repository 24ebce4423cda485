seeds() {
	seed cat listing.txt
}
