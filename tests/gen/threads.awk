# A binary Renode trace of about n RV32 instructions, by `threads` threads under a timer that
# switches between them. The functions are symbols.awk's: 0 boots, 1 is the handler, the next
# `threads` are entries, and the rest, up to `functions`, are called by all.
#   switches=P  the chance that the handler runs after any instruction
#   truth=FILE  gets "track instructions"
function execute(f, k, opcode, track) {
	printf "4:%.0f 1:4 4:%s 1:0\n", 2147483648 + 256 * f + 4 * k, opcode
	ran[track]++
	executed++
}

function shared(from) { return from + skewed(functions - from) }

# Runs one instruction of thread t. Each call site has one target, and an entry loops for ever.
function step(t,    d, f, k, track) {
	d = depth[t]; f = inside[t, d]; k = at[t, d]++; track = "Function" (t + 2)
	if (k == 8 + f % 12) {
		execute(f, k, d ? RET : J, track)
		if (d)
			depth[t]--
		else
			at[t, 0] = 1
	} else if (k % 4 == 2 && d < 4 && f < functions - 1 && chance() < 0.5) {
		execute(f, k, JAL, track)
		if (!((f, k) in target))
			target[f, k] = shared(d ? f + 1 : threads + 2)
		inside[t, ++depth[t]] = target[f, k]
		at[t, depth[t]] = 0
	} else {
		execute(f, k, ADDI, track)
	}
}

function interrupt() {
	execute(1, 0, ADDI, "interrupts")
	execute(1, 1, MRET, "interrupts")
}

BEGIN {
	ADDI = "0x00150513"; JAL = "0x100000ef"; J = "0x1000006f"; RET = "0x00008067"; MRET = "0x30200073"
	print "s:ReTrace 1:4 1:4 1:1 1:0 1:7 s:riscv32"
	for (t = 0; t < threads; t++)
		inside[t, depth[t] = 0] = t + 2
	execute(0, 0, ADDI, "-")
	while (executed < n) {
		interrupt()
		t = pick(threads)
		# A turn lasts until the thread has been back in its entry, which shows whose it was.
		do
			step(t)
		while (depth[t] > 0)
		do
			step(t)
		while (chance() > switches)
	}
	for (track in ran)
		if (truth)
			print track, ran[track] >truth
}
