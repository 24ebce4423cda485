# A DS-5 report of n instructions in symbols.awk's `functions`, in runs of about 12.
# It avoids all that profile.py misreads.
#   named=P  the share of runs whose Function cell has the name, and not <Unknown>
BEGIN {
	split("E5901000 E0811002 E3510000 E5801004", opcodes, " ")
	split("LDR      r1,[r0,#0]|ADD      r1,r1,r2|CMP      r1,#0|STR      r1,[r0,#4]", details, "|")
	print "Index\tAddress\tOpcode\tCycles\tDetail\tFunction"
	for (i = 0; i < n; i++) {
		if (left-- <= 0) {
			left = pick(24)
			f = skewed(functions)
			address = 2147483648 + 256 * f + 4 * pick(32)
			name = chance() < named ? "Function" f : "<Unknown>"
		}
		k = 1 + pick(4)
		printf "%d\tS:0x%s\t%s\t%d\t%s\t%s\n", i, hex8(address), left ? opcodes[k] : "E12FFF1E",
		    1 + skewed(40), left ? details[k] : "BX       lr", name
		address += 4
	}
}
