# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/plots

@test "a panel for each unit, and a line for each key with aggr's total" {
	renodedec "$data/metrics.dump" >in
	agree 'rateplot in >svg && tips svg | tr -d , | sort' \
		'aggr -c total in | awk "NR > 1 { print \$1, \$2 \":\", \$4, \$3, \"in all\" }" | sort'
	[ "$(grep -c '>time (' svg)" = 3 ]
}

@test "heights are the sums in each bin, or running sums with -S" {
	{ unit=ops span 0 4 f && unit=ops span 1 10 f && unit=ops span 2 6 f; } >in
	# The plot is 200 px high, with 0 at y = 268. Its top is 10, or 20 with -S.
	gives 'rateplot in | sed -n "s/.* d=\"\([^\"]*\).*/\1/p"' 'M84.0 188.0H412.0V68.0H740.0V148.0H1068.0'
	gives 'rateplot -S in | sed -n "s/.* d=\"\([^\"]*\).*/\1/p"' 'M84.0 268.0H84.0L412.0 228.0H412.0L740.0 128.0H740.0L1068.0 68.0H1068.0'
}

@test "the order of rows does not matter" {
	gen spans n=5000 groups=30 >in
	agree 'rateplot in' 'sort -k3,3n in | rateplot'
	has out '10 other names' && small out
}

@test "rows with no time are sent to flameplot" {
	fails 'cprofdec "$data/profile.call" | rateplot' flameplot
	fails 'span 0 1 f | rateplot -k nothing' 'nothing: no row has such an attr'
}

@test "value is drawn, whatever self is" {
	agree '{ span 0 4 f && span 9 10 f; } | rateplot' '{ self=1 span 0 4 f && self=2 span 9 10 f; } | rateplot'
}

@test "several runs get a warning, unless run is a key" {
	{ span 0 4 f && run=2 span 0 6 f; } >in
	warns 'rateplot in' 'several runs are added together'
	quiet 'rateplot -k run,name in'
}
