# Events for `runs` runs of 200 keys, each a total with 5% normal noise.
#   doubled=K  key K takes twice as long
BEGIN {
	for (run = 1; run <= runs; run++)
		for (k = 1; k <= 200; k++) {
			value = int(1000 * (50 + k) * (k == doubled ? 2 : 1) * (1 + 0.05 * gauss()))
			printf "-\tsample\t%d\t%d\t1\tns\t-\t%d\t-\tm\tk%d\t-\t-\n", value, value, run, k
		}
}
