sample() { cat profile.call; }

seeds() {
	printf '%s\n' 's:call\n8\x204\n z4:vfs 4:2 4:0 z8:a 4:1 8:5 4:0 z8:a\x20b 4:2 8:7' | seed pack
	printf '%s\n' 's:call\n8\x204\n z4:vfs 4:2 4:0 z8:a 4:1 8:5 4:0 z8:a\x20a 4:2 8:7' | seed pack
	seed gen cprof processes=2 n=3
}

remake() {
	gen cprof processes=3 n=14 seed=3 >profile.call
}
