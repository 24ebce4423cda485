# n unnamed samples of one instruction, at `addresses` distinct addresses that begin at `from`.
BEGIN {
	for (i = 0; i < n; i++)
		printf "%d\tsample\t1\t1\t1\tinsns\t0x%x\t1\t-\t-\t-\t-\t-\n", i, from + (i < addresses ? i : skewed(addresses))
}
