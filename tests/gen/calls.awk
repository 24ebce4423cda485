# A binary Renode trace of about n RV32 instructions in symbols.awk's `functions`, with calls,
# calls through pointers, recursion, tail calls and loops.
#   interrupts=P  the chance that the last function, a handler, runs after any instruction
#   truth=FILE    gets "name calls" for each function that ran
function execute(address, opcode) {
	printf "4:%.0f 1:4 4:%s 1:0\n", address, opcode
	executed++
	if (interrupts && !handling && chance() < interrupts) {
		handling = 1
		run(functions - 1, DEEPEST - 1)
		handling = 0
	}
}

function callee() { return 1 + skewed(functions - 2) }

function run(f, depth,    start, k, x, g) {
	for (;;) {
		calls[f]++
		start = 2147483648 + 256 * f
		execute(start, ADDI)
		for (k = 1; k < 6 + f % 20; k++) {
			x = chance()
			if (x < 0.07 && depth < DEEPEST) {
				execute(start + 4 * k, x < 0.05 ? JAL : JALR)
				run(x < 0.005 && f < functions - 1 ? f : callee(), depth + 1)
			} else {
				execute(start + 4 * k, x < 0.2 ? BNE : ADDI)
				if (x > 0.17 && x < 0.2 && k > 2)
					k -= 3
			}
		}
		if (f == functions - 1 || chance() < 0.8 || (g = callee()) == f)
			break
		execute(start + 4 * k, J)
		f = g
	}
	execute(start + 4 * k, f == functions - 1 ? MRET : RET)
}

BEGIN {
	DEEPEST = 6
	ADDI = "0x00150513"; BNE = "0xfe051ce3"; JAL = "0x100000ef"; JALR = "0x000780e7"
	J = "0x1000006f"; RET = "0x00008067"; MRET = "0x30200073"
	print "s:ReTrace 1:4 1:4 1:1 1:0 1:7 s:riscv32"
	calls[0] = 1
	execute(2147483648, ADDI)
	while (executed < n) {
		execute(2147483652, JAL)
		run(callee(), 1)
		execute(2147483656, J)
	}
	handling = 1
	execute(2147483652, ADDI)
	for (f in calls)
		if (truth)
			print "Function" f, calls[f] >truth
}
