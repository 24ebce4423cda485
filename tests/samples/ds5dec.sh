sample() { cat trace.txt; }

seeds() {
	seed head -n 3 trace.txt
	seed head -n 30 trace.txt
	seed cat older.txt
	seed gen ds5 n=9 functions=3 named=0.5
}
