# A Xous log: vault lists its entries through pddb, n times, under shellchat's marks.
# The counter wraps early on.
#   leak=1     pddb leaves an inner block open once
#   outlier=R  a flash write stalls for 40 ms in round R
#   slow=F     the dictionary scan takes F times as long
#   moved=N    every line number is N higher
#   start=T    the first tick
function record(pid, file, meta, block, line) {
	printf "4:%.0f 4:%.0f\n", (((file * 32 + pid) * 8 + meta) * 256 + block) * 8192 + line + moved,
	    ticks % 4294967296
}

function spend(us) { ticks += int(us * 100 * (0.92 + 0.16 * chance())) }

function read_keys(round,    k) {
	record(25, 0, 1, 1, 1412)
	spend(120)
	for (k = 0; k < 3; k++) {
		record(25, 1, 1, 2, 228)
		spend(900 * (slow ? slow : 1))
		record(25, 1, 1, 3, 301)
		spend(350)
		record(25, 1, 2, 3, 344)
		record(25, 1, 2, 2, 367)
		spend(40)
	}
	if (leak && round == 3)
		record(25, 0, 1, 4, 1466)
	spend(200)
	record(25, 0, 2, 1, 1503)
}

BEGIN {
	ticks = start != "" ? start : 4294967296 - 3000000
	for (round = 1; round <= n; round++) {
		record(24, 2, 0, round % 256, 88)
		spend(300)
		record(27, 1, 1, 0, 610)
		spend(700)
		read_keys(round)
		record(27, 1, 0, 0, 655)
		spend(500)
		record(25, 0, 1, 5, 1720)
		spend(round == outlier ? 40000 : 1500)
		record(25, 0, 2, 5, 1788)
		spend(250)
		record(27, 1, 2, 0, 702)
		spend(1500)
	}
}
