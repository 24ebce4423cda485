# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/plots

# figures FILE: "name count p50 p99 max" for each panel, in order.
figures() { tips "$1" | tr -d ,: | awk '/ p50 / { print $2, $3, $6, $9, $12 }'; }

# counts FILE: the tooltips of the histograms' bars.
counts() { tips "$1" | grep -v p50; }

# spans N EXPRESSION: N spans of f, whose value is an awk expression of i.
spans() {
	awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) { v = '"$2"'
		printf "%d\tspan\t%d\t%d\t1\tns\t-\t1\t-\tm\tf\t-\t-\n", i * 100, v, v } }'
}

@test "p50 and p99 are by nearest rank, and the bars hold every row" {
	spans 200 i >in
	gives 'distplot in >svg && figures svg' 'f 200 100 198 200'
	gives 'counts svg | awk "{ n += \$(NF - 1) } END { print n }"' 200
	has svg 'max 200 ns at 20.00 µs'
	has svg '>Distribution of duration by module and name<'
}

@test "the panels are the 8 keys with most self, with aggr's figures for value or self" {
	gen spans n=5000 groups=30 >in
	for b in value self; do
		agree "distplot -b $b in >svg && figures svg" \
			"aggr -b $b -c self,count,p50,p99,max in | sed 1d | sort -k4,4nr | awk 'NR <= 8 { print \$2, \$5, \$6, \$7, \$8 }'"
	done
	has svg 'the 8 of 30 keys'
	fails 'distplot -b count in' 'value or self'
}

@test "one outlier in a long input has a bar and a dot, and percentiles are still aggr's" {
	spans 250000 'i == 200000 ? 7000000 : 40000 + i * 7919 % 20011' >in
	mkdir tmp
	agree 'TMPDIR=tmp distplot in >svg && figures svg' \
		"aggr -c count,p50,p99,max in | awk 'NR > 1 { print \$2, \$4, \$5, \$6, \$7 }'"
	rmdir tmp
	has svg 'max 7.00 ms at 20.00 ms'
	has svg 'duration (log scale)'
	gives 'sed -n "s/.* height=.\([0-9]*\).*>7.000 ms: 1 row<.*/\1/p" svg | awk "{ print (\$1 >= 10) }"' 1
	gives 'grep linecap svg | grep -o "M[0-9]* [0-9]*h0\"" | grep -c .' 1
	small svg
	fails 'TMPDIR=tmp distplot in' 'temporary file in tmp' TMPDIR
}

@test "one distinct value, zeros and the largest value each have a bar" {
	gives 'spans 5 41 | distplot >svg && counts svg' '41 ns: 5 rows'
	gives 'spans 5 0 | distplot | tee -a svg | counts /dev/stdin' '0 ns: 5 rows'
	gives '{ span 0 0 f && span 1 1 f && span 2 1000 f; } | distplot | tee -a svg | counts /dev/stdin' \
		'0 ns: 1 row' '1 ns: 1 row' '1.000 µs: 1 row'
	for least in 0 1 18446744073709551614; do
		{ self=1 span 0 "$least" f && self=1 span 18446744073709551615 18446744073709551615 f; } >in
		gives 'distplot in | tee -a svg | counts /dev/stdin | grep -c ": 1 row"' 2
	done
	lacks svg nan && lacks svg '"inf' && lacks svg '="-'
}

@test "each unit has its own panel" {
	{ span 0 4000 f && unit=cycles span 0 7 f && unit=bytes kind=sample span 0 9 f; } >in
	gives 'distplot in >svg && counts svg' '9 bytes: 1 row' '7 cycles: 1 row' '4.000 µs: 1 row'
	has svg 'time (cycles)' && has svg 'Distribution of value by'
}

@test "a unit with many small keys is not crowded out" {
	for i in 1 2 3 4 5 6 7 8 9; do span 0 5 "f$i"; done >in
	for i in {1..20}; do unit=cycles span 0 7 "g$i"; done >>in
	gives 'distplot in >svg && counts svg | grep cycles' '7 cycles: 1 row'
}

@test "rows with no time have a histogram only" {
	quiet 'span - 5 f | distplot'
	lacks out '>time ('
	warns '{ span - 5 f && span 3 5 f; } | distplot' 'in the histograms only'
	has out '5 ns: 2 rows' && has out '>time ('
	fails 'span - 5 f | distplot -W 1:2' 'have no times'
}

@test "-W takes the rows that start in the window" {
	spans 200 i >in
	gives 'distplot -W 1us:1.9us in >svg && figures svg' 'f 10 14 19 19'
	fails 'distplot -W 1s: in' 'in that window' 'first row is at 100 ns'
	fails 'unit=cycles span 0 1 f | distplot -W 1us:' 'bare numbers'
}

@test "a sum of several calls does not pass for one call" {
	warns '{ span 0 5 f && count=3 span 9 900 f; } | distplot' 'count is not 1'
	gives '{ span 0 5 f && count=3 span 9 900 f; } | distplot | figures /dev/stdin' 'f 1 5 5 5'
	fails 'count=3 span 9 900 f | distplot' flameplot
}

@test "unfinished spans and several runs are pointed out" {
	warns '{ span 0 5 f - unfinished=1 && run=2 span 0 6 f - unfinished=0; } | distplot' 'several runs'
	has out '2 rows (1 unfinished)'
	quiet '{ span 0 5 f - unfinished=0 && span 5 6 f; } | distplot'
	lacks out unfinished
}

@test "unfinished calls count in max, and in percentiles only if no call is whole" {
	{ span 0 1 f - unfinished=1 && span 10 2 f - unfinished=1 && span 20 900 f - unfinished=1; } >in
	gives 'distplot in >svg && figures svg' 'f 3 2 900 900'
	{ span 1000 100 f && span 2000 200 f; } >>in
	gives 'distplot in >svg && figures svg' 'f 5 100 200 900'
}

@test "names and titles stay text" {
	quiet 'hostile | distplot -T "<b>&"'
	lacks out '<script' && has out '&lt;b&gt;&amp;'
}
