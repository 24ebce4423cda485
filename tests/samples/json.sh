seeds() {
	seed head -c 1200 p.bin # any bytes are numbers
}
