# Sched marks and time away, through every program that knows of them.
# shellcheck disable=SC2016,SC2154
load helpers/common
load helpers/plots
load helpers/points

# random_points SEED: 400 points on two tracks, in no sensible order, and often at one time.
random_points() {
	awk -v seed="$1" 'BEGIN { srand(seed); for (i = 0; i < 400; i++) {
		time += int(rand() * 3); r = rand(); kind = r < 0.35 ? "start" : r < 0.7 ? "stop" : "mark"
		printf "%d\t%s\t-\t-\t-\tinsns\t-\t1\tt%d\tm\t%s\t-\t%s\n", time, kind, rand() * 2,
		    kind == "mark" ? "sched" : "f" int(rand() * 4),
		    kind != "mark" ? "-" : r < 0.83 ? "sched=out" : "sched=in" } }'
}

spans() { grep span | cut -f 1,3,4,11,13; }
slices() { sed -n 's/.*"ph":"X".*"tid":\([0-9]*\),"dur":\([0-9.]*\),"ts":\([0-9.]*\),"name":"\([^"]*\)".*/\1 \3 \2 \4/p'; }

@test "a track's clock stands still while it is out, and the marks pass" {
	points 0+a 10+b 20:out 50:in 55-b 60:out 61:in 100-a
	quiet 'spanpair in | spans'
	is '10 15 15 b away=30' '0 69 54 a away=31'
	agree 'grep mark in' 'spanpair in | grep mark'
}

@test "marks before any start, a first in, and points at the time of a switch are normal" {
	points 0:in 5:out 10+a 10:in 20:out 20-a 20+b 30-b 30:in
	quiet 'spanpair in | spans'
	is '10 10 10 a -' '20 0 0 b away=10'
}

@test "a mark that seems to be missing gets a warning" {
	points 0+a 10:out 20:out 30:in 40:in 50-a
	warns 'spanpair in | spans' 'missing in 2 places'
	is '0 30 30 a away=20'
	points 0+a 10:out 20+b 30-b 40:in 50-a
	warns 'spanpair in | spans' 'missing in 2 places'
	is '20 0 0 b away=10' '0 20 20 a away=30'
}

@test "a sched mark out of order is an error" {
	points 10+a 5:out
	fails 'spanpair in' 'in:2: time runs backwards'
}

@test "a track may end while it is out" {
	points 0+a 10:out && point 40 mark m >>in
	gives 'spanpair -u in | spans' '0 10 10 a unfinished=1;away=30'
	gives 'spanpair -u in | spanplot >svg && tips svg | grep away' \
		'a: 10 ns at 0 ns, and away for 30 ns' 'away: 30 ns at 10 ns'
	gives 'spanpair -u in | evjson | slices' '1 0.010 0.030 (away)' '1 0 0.040 a'
}

@test "a span has one away, even if its start had one" {
	points 1:out 3:in && { point 0 start a 'away=9;x=1' && cat in && point 5 stop a; } >both
	gives 'spanpair both | spans' '0 3 3 a x=1;away=2'
}

@test "aggr counts recursion once, though the inner call ends after time + value of the outer" {
	points 0+f 10:out 500:in 510+f 520-f 530-f
	gives 'spanpair in | aggr -c total | sed 1d' 'm f ns 40'
	gives 'spanpair in | cut -f 1-11,13 | sed "s/	[^	]*$/	-&/" | aggr -c total | sed 1d' 'm f ns 40'
}

@test "random sched marks agree with a model that marks every instant" {
	for seed in 1 2 3 4 5 6 7 8; do
		random_points $seed >in
		agree 'awk -v horizon=800 -f "$tests/models/spanpair.awk" in' 'spanpair in'
		has out 'recur=' && has out 'away='
	done
}

@test "spanplot draws a span to its real end, and the time out at its place" {
	points 0+a 200:out 700:in 1000-a
	exits 0 'spanpair in | spanplot >svg'
	bars svg | awk '$4 == "a:" { x = $1; w = $3 } $4 == "away:" { ax = $1; aw = $3 }
		END { exit !((ax - x) / w > 0.198 && (ax - x) / w < 0.202 && aw / w > 0.498 && aw / w < 0.502) }'
	gives 'spanpair in | spanplot -W 600:650 >svg && tips svg' \
		'a: 500 ns at 0 ns, and away for 500 ns' 'away: 500 ns at 200 ns'
}

@test "switches finer than a pixel fade a row by their share, in a small file" {
	awk 'BEGIN { row = "%d\tmark\t-\t-\t-\tns\t-\t1\t-\t-\tsched\t-\tsched=%s\n"
		for (i = 0; i < 40000; i++) printf row row, 4 * i, "out", 4 * i + 2, "in" }' >in
	span 0 80000 a - away=80000 >>in
	gives 'spanplot in >svg && grep -o "opacity=.[0-9.]*" svg' 'opacity="0.34'
	[ "$(wc -c <svg)" -lt 20000 ]
}

@test "rows that several tracks share are not faded" {
	for i in {1..130}; do track=$i span 0 5 a - away=5; done >spans
	track=1 points 2:out 7:in
	warns 'spanplot in spans' 'over 128 tracks'
	lacks out ' opacity='
}

@test "evjson puts time out inside the spans that it interrupts" {
	unit=insns points 0+a 10+b 20:out 50-b 50:in 60:out 60+c 70:in 70-c 100-a
	gives 'spanpair in | evjson | slices' '1 20 30 (away)' '1 10 40 b' '1 60 10 c' '1 60 10 (away)' '1 0 100 a'
	exits 0 'spanpair in | evjson' && lacks out '"away"'
}

@test "evjson keeps a parent on its thread after thousands of calls and switches" {
	awk 'function put(kind, name, attrs) { printf "%d\t%s\t-\t-\t-\tinsns\t-\t1\t-\tm\t%s\t-\t%s\n", ++time, kind, name, attrs }
		function work() { for (i = 0; i < 3000; i++) {
			put("start", "f", "-"); put("stop", "f", "-"); put("mark", "sched", "sched=out"); put("mark", "sched", "sched=in") } }
		BEGIN { work(); put("start", "parent", "-"); work(); put("stop", "parent", "-") }' >in
	gives 'spanpair in | evjson | slices | cut -d " " -f 1 | uniq' 1
}

@test "under random sched marks, nothing crosses on a thread of evjson's" {
	random_points 9 >in
	exits 0 'spanpair -u in | evjson | slices'
	has out '(away)'
	awk '{ for (i = 1; i < NR; i++) if (thread[i] == $1 && (first[i] < $2 && $2 < last[i] && last[i] < $2 + $3 ||
		$2 < first[i] && first[i] < $2 + $3 && $2 + $3 < last[i])) exit 1
		thread[NR] = $1; first[NR] = $2; last[NR] = $2 + $3 }' out
}

@test "an end that overflows is an error" {
	span 1 1 a - away=18446744073709551615 >in
	fails 'spanplot in' overflows
	fails 'evjson in' overflows
}
