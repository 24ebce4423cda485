# n starts and stops, in towers of `depth` blocks, dealt out over `tracks` tracks.
#   leaks=L  L more starts, spread evenly, never stop
function point(kind, name) {
	printf "%.0f\t%s\t-\t-\t-\tns\t-\t1\t%d\tm\t%s\t-\t-\n", time += 1 + pick(90), kind, towers % tracks, name
}

BEGIN {
	for (rows = 0; rows < n; rows += 2 * depth) {
		for (i = 1; i <= depth; i++)
			point("start", "f" i)
		for (; leaked < leaks * rows / n; leaked++)
			point("start", "leak")
		for (i = depth; i > 0; i--)
			point("stop", "f" i)
		towers++
	}
}
