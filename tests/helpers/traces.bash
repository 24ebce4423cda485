# Instruction traces that tests spell out.

# trace NAME+OFFSET[:FLOW] ...: one instruction a tick, from time 0. A function starts at 256 times
# its letter's place in the alphabet. The words gap, exception and return are marks.
trace() {
	printf '%s\n' "$@" | awk -F '[+:]' '
		function mark(module) { printf "%d\tmark\t-\t-\t-\tinsns\t-\t1\t-\t%s\t%s\t-\t-\n", time, module, $1 }
		NF == 1 { mark($1 == "gap" ? "trace" : "exception"); next }
		{
			addr = 256 * index("abcdefghijklmnopqrstuvwxyz", $1) + $2
			printf "%d\tsample\t1\t1\t1\tinsns\t0x%x\t1\t-\tm\t%s\t-\toff=%d%s\n", time++, addr, $1, $2, (NF > 2 ? ";flow=" $3 : "")
		}' >in
}

# repeat N WORD ...
repeat() { awk -v n="$1" -v words="${*:2}" 'BEGIN { while (n-- > 0) print words }'; }
