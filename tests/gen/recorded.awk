# Events for `runs` consecutive runs of the recording in `file`, which bench/gate.sh describes.
#   side=0 or 1         for one seed, the two sides share no run
#   slower=K percent=P  each call of key K takes P% longer
BEGIN {
	while ((getline line <file) > 0) {
		recorded = split(line, cells, "\t")
		if (++k == 1) {
			first = pick(recorded)
			if (side)
				first += runs + pick(recorded - 2 * runs + 1)
		}
		for (run = 1; run <= runs; run++) {
			calls = split(cells[(first + run) % recorded + 1], times, " ")
			rest = "\t1\tns\t-\t" run "\t-\tm\tk" k "\t-\t-"
			for (i = 1; i <= calls; i++) {
				value = k == slower ? sprintf("%.0f", times[i] * (1 + percent / 100)) : times[i]
				print "-\tspan\t" value "\t" value rest
			}
		}
	}
}
