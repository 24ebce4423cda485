sample() { cat timestamp.log; }

seeds() {
	gen tidl n=1 | seed head -n 4
	seed gen tidl n=2 eo2=1
}

remake() {
	gen tidl n=12 eo2=1 seed=1 >timestamp.log
}
