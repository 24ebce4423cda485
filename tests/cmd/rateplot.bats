# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/plots

@test "a panel for each unit, and a line for each key with aggr's total" {
	renodedec "$data/metrics.dump" >in
	agree 'rateplot in >svg && tips svg | tr -d , | sort' \
		'aggr -c total in | awk "NR > 1 { print \$1, \$2 \":\", \$4, \$3, \"in all\" }" | sort'
	[ "$(grep -c '>time (' svg)" = 3 ]
}

outlines() { sed -n 's/.* d="\([^"]*\).*/\1/p'; }

# count TIME VALUE NAME: a row that has no length.
count() { unit=ops span "$@"; }

# A lone strip runs from x = 236 to 1024, and from 0 at y = 182 to its top at 68.
@test "heights are the sums in each bin, or running totals with -S" {
	{ count 0 4 f && count 1 10 f && count 2 6 f; } >in
	gives 'rateplot in | outlines' 'M236.0 182.0H236.0V136.4H498.7V68.0H761.3V113.6H1024.0V182.0Z'
	# This plot is 200 px high, with 0 at y = 268 and 20 at its top.
	gives 'rateplot -S in | outlines' 'M84.0 268.0H84.0L412.0 228.0H412.0L740.0 128.0H740.0L1068.0 68.0H1068.0'
}

@test "a span is a share of every bin from its start to its end" {
	span 0 2000 f >in
	gives 'rateplot in | outlines' 'M236.0 182.0H236.0V68.0H1024.0V182.0Z'
	exits 0 'rateplot in' && has out '>100%<'
	span 0 4000 f - away=16000 >in
	exits 0 'rateplot in' && has out '>20%<' && has out 'switched out'
}

@test "-W counts what lies in the window, with both its ends" {
	{ span 0 1000 f && span 1500 1000 g && span 3000 5 late && count 400 1 n && count 2000 2 n && count 2001 4 n; } >in
	gives 'rateplot -W 400:2us in >svg && tips svg' 'm f: 600 ns in all' 'm g: 500 ns in all' 'm n: 3 ops in all'
}

@test "a bad window gets spanplot's message" {
	unit=cycles span 10 5 f >in
	for window in 5 9:3 1ms:2ms 100:200; do
		fails "rateplot -W $window in" -W
		agree "rateplot -W $window in 2>&1 | sed '1!d; s/^[a-z]*//'" "spanplot -W $window in 2>&1 | sed '1!d; s/^[a-z]*//'"
	done
}

@test "rows of no value do not stretch the axis" {
	{ count 5000 4 f && count 5009 1 f; } >in
	agree 'rateplot in' '{ count 0 0 f && cat in && count 900000 0 f; } | rateplot'
}

@test "a long empty stretch is cut out, but not from a window or a running total" {
	{ span 0 2000 f && span 98000 2000 f; } >in
	# Two pieces of 10 bins, and a cut as wide as one: 788 / 21 px each.
	gives 'rateplot in | outlines' 'M236.0 182.0H236.0V68.0H611.2V182.0H648.8V68.0H1024.0V182.0Z'
	exits 0 'rateplot in' && has out 'cuts out 96.00 '
	for option in '-W 0:' -S; do exits 0 "rateplot $option in" && lacks out 'cuts out'; done
}

@test "bins widen until regular bursts are not needles" {
	for i in $(seq 0 39); do count "${i}000" 3 f; done >in
	gives 'rateplot in | outlines' 'M236.0 182.0H236.0V68.0H1024.0V182.0Z'
}

@test "titles and captions say what is drawn" {
	exits 0 'renodedec "$data/metrics.dump" | rateplot'
	has out '>Rate of accesses, exceptions and ops, by module and name<' && has out '>accesses per '
	unit=cycles span 0 2000 f >in
	exits 0 'rateplot -k name in' && has out '>Share of cycles, by name<' && has out '>share of each 10 cycles<'
	exits 0 'rateplot -S -k "" in' && has out '>Running total of cycles<'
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

@test "idle time is faint" {
	quiet '{ span 0 90 idle && span 90 10 f; } | rateplot -k name'
	has out '.faint{fill-opacity'
	mv out svg
	gives 'sed -n "s/^<path class=.faint.*<title>\([a-z]*\):.*/\1/p" svg' idle
}
