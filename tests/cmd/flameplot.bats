# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/plots

@test "folded stacks, in order of name" {
	{ span 0 5 c 'a;b' && self=2 span 0 7 b a && span 0 1 c 'a;b' && span 0 4 'x;y z' && self=0 span 0 9 a; } >in
	gives 'flameplot -F in' 'a;b 2' 'a;b;c 6' 'x\x3by z 4'
	gives 'flameplot -F -k module in | head -n 1' 'm;a;b 2'
}

@test "folded stacks add up to aggr's self, for each name" {
	retracedec "$data/trace.bin" | symjoin "$data/fw.elf" | pccalls | spanpair >in
	agree 'aggr -k name -c self in | awk "NR > 1 { print \$1, \$3 }"' \
		'flameplot -F in | sed "s/.*;//" | awk "{ sum[\$1] += \$2 } END { for (name in sum) print name, sum[name] }" | sort'
}

@test "a box is as wide as all the self above it" {
	{ span 0 25 b a && self=50 span 0 75 a && span 0 25 z; } >in
	# The plot is 1,036 px wide from x = 32, and a box leaves 0.6 px free.
	gives 'flameplot in >svg && bars svg' '32.0 64.0 776.4 a: 75 ns (75.0%), self 50 ns' '32.0 46.0 258.4 b: 25 ns (25.0%), self 25 ns' \
		'809.0 64.0 258.4 z: 25 ns (25.0%), self 25 ns'
}

@test "many deep paths make under 1 MB" {
	awk 'BEGIN { for (i = 0; i < 1500; i++) { stack = "r" i; for (k = 0; k < 20; k++) stack = stack ";frame" k
		printf "-\tsample\t1\t%d\t1\tns\t-\t1\t-\tm\tf\t%s\t-\n", 1000 + i, stack } }' >in
	exits 0 'flameplot in >svg'
	small svg && has svg '<title>r1499: '
}

@test "two units, or no self at all, is an error" {
	fails 'renodedec "$data/metrics.dump" | flameplot' 'cannot be drawn with'
	fails 'span 0 0 f | flameplot' 'nothing to draw'
}

@test "a number that ends a name does not read as a count" {
	{ span 0 1 'task 3' && span 0 2 'v 1.5' 'task 3' && span 0 3 'v 1.5.2' && span 0 4 'task 3b' && span 0 5 7; } >in
	gives 'flameplot -F in' '7 5' 'task\x203 1' 'task\x203;v\x201.5 2' 'task 3b 4' 'v 1.5.2 3'
}

@test "deep recursion has one root" {
	{ point 0 start main && for i in {1..150}; do point "$i" start f; done; point 200 mark end; } >in
	gives 'spanpair -u in | flameplot -F | awk -F "[; ]" "{ sum[\$1] += \$NF } END { for (root in sum) print root, sum[root] }"' 'main 200'
}

@test "each of 200 functions has a colour, and there is no legend" {
	awk 'BEGIN { for (i = 0; i < 200; i++) printf "-\tsample\t1\t1\t1\tns\t-\t1\t-\tm\tf%d\t-\t-\n", i }' >in
	exits 0 'flameplot in >svg' && lacks svg 'other names' && has svg 'Flame graph of 200 ns, by call stack'
	[ "$(sed -n 's/.*fill="\([^"]*\)"><title>f.*/\1/p' svg | sort -u | wc -l)" -gt 150 ]
}

@test "the track with no name is the main one, not unknown" {
	{ span 0 1 boot && track=t span 0 2 f; } >in
	gives 'flameplot -F -k module,track in' 'm;(unknown);boot 1' 'm;t;f 2'
	for keys in module,track 'module, track' unit,track; do
		exits 0 "flameplot -k '$keys' in" && has out '(main track)'
	done
}
