# A TIDL log of n frames on two pipelines, in the slot order of a ring that has wrapped.
#   eo2=1  each pipeline has a second layer group, on a DSP
function stamp(what, us, device) {
	rows[frame] = rows[frame] sprintf("%d,%s,%.0f%s\n", frame, what, 1700000000000000 + us, device)
}

function call(what, from, to, device) {
	stamp(what ":Start", from, device)
	stamp(what ":End", to)
}

BEGIN {
	for (frame = 5; frame < n + 5; frame++) {
		unit = frame % 2
		t = free[unit] + 40 + pick(40) + (frame == 6) * 4000
		first = t + 7600 + pick(900)
		last = eo2 ? first + 1900 + pick(500) : first
		call("EOP:PFSA", t, t + 420)
		call("EOP:PFW", t + 3000 + pick(500), last + 60)
		if (eo2)
			call("EOP:RAN", first - 30, first + 380)
		call("EO1:PFSA", t + 20, t + 390, ",1," unit)
		call("EO1:PFW", first - 20, first)
		if (eo2) {
			call("EO2:PFSA", first + 30, first + 350, ",0," unit)
			call("EO2:PFW", last - 20, last)
		}
		free[unit] = last + 60
	}
	for (slot = 0; slot < n; slot++)
		printf "%s", rows[5 + (slot + 5 * n - 5) % n]
}
