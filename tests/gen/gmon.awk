# A gmon.out in the GNU layout, of n functions of 64 bytes from 0x8000000, at 100 samples a
# second. Its bins are of 2 bytes, and each function but the first is called from two before it.
BEGIN {
	low = 134217728
	printf "s:gmon 4:1 z12: 1:0 4:%.0f 4:%.0f 4:%.0f 4:100 z15:seconds s:s\n", low, low + 64 * n, 32 * n
	for (bin = 0; bin < 32 * n; bin++)
		print "2:" skewed(400)
	for (f = 1; f < n; f++)
		for (site = 8; site <= 16; site += 8)
			printf "1:1 4:%.0f 4:%.0f 4:%d\n", low + 64 * pick(f) + site, low + 64 * f + 4, 1 + skewed(9000)
}
