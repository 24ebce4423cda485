# n random starts and stops of a few names on two tracks: nested, crossing and unmatched.
BEGIN {
	for (i = 0; i < n; i++) {
		track = pick(2)
		time[track] += pick(4)
		x = chance()
		if (x < 0.3 && open[track] > 0)
			what = "stop\t" stack[track, open[track]--]
		else {
			what = "m" pick(2) "\t" substr("abcd", 1 + pick(4), 1)
			if (x < 0.8)
				stack[track, ++open[track]] = what
			what = (x < 0.8 ? "start" : "stop") "\t" what
		}
		split(what, cell, "\t")
		printf "%d\t%s\t-\t-\t-\tns\t-\t1\tt%d\t%s\t%s\t-\t-\n", time[track], cell[1], track, cell[2], cell[3]
	}
}
