# spanpair, slowly and plainly, for whole-number times and points with no attrs but sched.
# With sched marks, set horizon to a time after the last row.
BEGIN { FS = OFS = "\t" }
{ key = $9 FS $10 FS $11 }
$2 == "mark" { print }
$13 ~ /^sched=/ { for (t = $1; t < horizon; t++) out[$9, t] = $13 == "sched=out" }
$2 == "start" { open[++n] = key; track[n] = $9; name[n] = $11; began[n] = $1 }
$2 == "stop" {
	for (i = n; i > 0 && open[i] != key; i--)
		;
	if (i == 0)
		next
	open[i] = stack = ""
	self = recur = depth = away = 0
	for (t = began[i]; t < $1; t++) {
		if (out[$9, t]) {
			away++
			continue
		}
		self += !claimed[$9, t]++
		recur += covered[key, t]++ > 0
	}
	for (k = 1; k <= n; k++) {
		if (open[k] == "" || track[k] != $9)
			continue
		if (k > i)
			outlived[k] = 1
		else if (!outlived[k])
			frame[++depth] = name[k]
	}
	for (k = 1; k <= depth; k++)
		if (depth <= 128 || k <= 64 || k > depth - 63)
			stack = stack (k > 1 ? ";" : "") frame[k]
		else if (k == 65)
			stack = stack ";..."
	attrs = (recur ? ";recur=" recur : "") (away ? ";away=" away : "")
	print began[i], "span", $1 - began[i] - away, self, 1, $6, $7, $8, $9, $10, $11, stack == "" ? "-" : stack,
	    attrs == "" ? "-" : substr(attrs, 2)
}
