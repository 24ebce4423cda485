sample() { cat metrics.dump; }

seeds() {
	seed gen renode n=8 seed=4 layout=C
	for layout in A B C; do
		seed gen renode n=60 seed=4 layout=$layout
	done
}
