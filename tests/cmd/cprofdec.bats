# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/minix

@test "value is self and the paths below, in the file's order" {
	{ profile && process vfs main:1:0 'main b:2:30' 'main a:5:100' 'main b c:7:12'; } >in
	gives 'cprofdec in' '- sample 142 0 1 cycles - 1 vfs vfs main - -' '- sample 42 30 2 cycles - 1 vfs vfs b main -' \
		'- sample 100 100 5 cycles - 1 vfs vfs a main -' '- sample 12 12 7 cycles - 1 vfs vfs c main;b -'
}

@test "recursion counts once" {
	{ profile && process p f:1:10 'f g:1:5' 'f g f:1:3' 'f g f f:1:1'; } >in
	gives 'cprofdec in | aggr -k name -c count,total,self | sed 1d' 'f cycles 3 19 14' 'g cycles 1 9 5'
}

@test "64-bit cycles, 32-bit calls and a fractional clock" {
	{ profile && process p f:4000000000:$((1 << 40)); } >in
	gives 'cprofdec in | cut -f 3,5' '1099511627776 4000000000'
	gives 'cprofdec -m 0.5 in | cut -f 3,6' '2199023255552000 ns'
}

@test "a repeated process is numbered, and -i lists those with no paths" {
	{ profile && process mfs f:1:1 && process idle && process mfs f:1:2; } >in
	gives 'cprofdec in | cut -f 3,10' '1 mfs' '2 mfs#2'
	gives 'cprofdec -i in' 'run module paths' '1 mfs 1' '1 idle 0' '1 mfs#2 1'
}

@test "the lengths come from the header, and a field may be full" {
	bytes 's:call\n5\x203\n' s:abc 4:1 4:9 's:fn\x20gh' 4:1 8:4 >in
	warns 'cprofdec in | cut -f 10-12' reset
	is 'abc gh fn'
}

@test "a statistical or garbled profile is named" {
	printf 'stat\n24 16 8\n' >in
	fails 'cprofdec in' statistical
	{ profile && bytes z8:vfs 4:0xffffffff; } >in
	fails 'cprofdec in' 'byte 11: '
}

@test "joined profiles are refused where the second begins" {
	fails 'cat "$data/profile.call" "$data/profile.call" | cprofdec' 'another profile'
	[ "$(grep -c sample out)" = 42 ]
}

@test "a deep path keeps both its ends" {
	for depth in 128 129 130 200; do
		path=$(awk -v n=$depth 'BEGIN { for (i = 1; i <= n; i++) printf "%03d\\x20", i }')
		bytes "s:call\n$((4 * depth + 1))\x201\n" s:p 4:1 4:0 "s:${path}f" 4:1 8:4 >in
		cprofdec in 2>/dev/null | cut -f 12 | cut -d ';' -f 1,64-66,128-
	done >out
	is '001;064;065;066;128' '001;064;...;067;129' '001;064;...;068;130' '001;064;...;138;200'
}
