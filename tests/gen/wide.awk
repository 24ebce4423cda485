# Inputs that have many `kinds` of one thing, for the benchmark.
#   form=vcd       n changes of that many signals
#   form=metadata  CTF metadata of that many types of event
#   form=stream    n such events, as input for pack
#   form=c         a C program of that many functions, from f0 on
BEGIN {
	if (form == "vcd") {
		print "$timescale 1 ns $end"
		for (i = 0; i < kinds; i++)
			printf "$var wire 1 s%d pin%d $end\n", i, i
		print "$enddefinitions $end"
		for (i = 0; i < n; i++) {
			k = pick(kinds)
			printf "#%d\n%ds%d\n", 1000 * i, high[k] = !high[k], k
		}
	}
	if (form == "metadata") {
		print "/* CTF 1.8 */\ntypealias integer { size = 32; } := u32;\ntrace { byte_order = le; };"
		print "stream { event.header := struct { u32 timestamp; u32 id; }; };"
		for (i = 0; i < kinds; i++)
			printf "event { name = type%d; id = %d; fields := struct { u32 level; }; };\n", i, i
	}
	for (i = 0; i < n && form == "stream"; i++)
		printf "4:%d 4:%d 4:%d\n", 1000 * i + 1, pick(kinds), pick(100)
	for (i = 0; i < kinds && form == "c"; i++)
		printf "int f%d(int x)\n{\n\tx = x * %d + 1;\n\treturn x ^ x >> 3;\n}\n", i, i + 77
	if (form == "c")
		print "int main(void) { return 0; }"
}
