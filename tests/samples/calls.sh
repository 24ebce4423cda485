seeds() {
	seed head -c 200 trace.bin # any bytes are a walk
}
