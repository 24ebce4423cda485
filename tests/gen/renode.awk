# A Renode metrics dump of n entries from two CPUs, in layout=A, B or C.
# Its real time is 63,870 * 10^13 ticks and on, written in two halves to stay exact.
function name(text) { return "4:" length(text) " s:" text }

BEGIN {
	npeers = split("uart0 spi1 timer2 gpio", peers, " ")
	print "4:2"
	for (cpu = 0; cpu < 2; cpu++)
		print (layout == "A" ? "" : "4:" cpu), name("hart" cpu)
	print "4:" npeers
	for (i = 1; i <= npeers; i++)
		printf "%s 8:%d 8:%d\n", name(peers[i]), 1073741824 + 4096 * i, 1073741824 + 4096 * i + 1023
	for (i = 0; i < n; i++) {
		real += pick(60)
		printf "4:%.0f 4:%.0f f:%.1f ", real % 4294967296, 148708000 + int(real / 4294967296), slices / 10
		x = chance()
		if (x < 0.04) {
			cpu = slices++ % 2
			printf "1:0 %d:%d 8:%.0f\n", (layout == "C" ? 4 : 1), cpu, (count[cpu] += pick(10000))
		} else if (x < 0.9)
			print "1:1 1:" (2 + (x > 0.55))
		else if (x < 0.99)
			printf "1:2 1:%d 8:%d\n", pick(2), 1073741824 + 4096 * (1 + skewed(npeers)) + 4 * pick(16)
		else
			print "1:3 8:" (pick(3) ? 5 : 2)
	}
}
