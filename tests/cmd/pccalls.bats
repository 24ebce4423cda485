# shellcheck disable=SC2016,SC2154
load ../helpers/common

builds='arm-O0 arm-O2 arm-Os arm-slower riscv-O0 riscv-O2 riscv-Os'
named() { retracedec "$data/fw/$1.trace" | symjoin "$data/fw/$1.elf"; }
figures() { aggr -k name -c "$1" | awk -F '\t' 'NR > 1 && $1 != "reset" { print $1, $3 }' | sort; }

# trace NAME+OFFSET[:FLOW] ...: a function starts at 256 times the code of its one-letter name.
trace() {
	local time=0 word name off
	for word; do
		name=${word%%+*} off=${word#*+}
		if [ "$word" = gap ]; then
			unit=insns module=trace point $time mark gap
			continue
		fi
		addr=$(printf '0x%x' $((256 * $(printf %d "'$name") + ${off%:*}))) kind=sample unit=insns \
			span $((time++)) 1 "$name" - "off=${off/:/;flow=}"
	done >in
}

calls='pccalls in | spanpair | grep span | cut -f 1,3,11-13'

@test "counts equal the firmware's own counters, in every build" {
	for build in $builds; do
		agree "sort $data/fw/$build.calls" "named $build | pccalls | spanpair -s | figures count"
	done
}

@test "each function's self is what aggr gives without pccalls, and all add up to the trace" {
	for build in $builds; do
		agree "named $build | figures self" "named $build | pccalls | spanpair | figures self"
		gives "named $build | pccalls | spanpair | aggr -k '' -c self | sed 1d" "insns $(($(named "$build" | wc -l)))"
	done
}

@test "random programs with tail calls, recursion and interrupts at any instruction" {
	gen symbols n=12 form=nm >names
	for seed in 1 2 3 4 5 6; do
		gen calls n=20000 functions=12 interrupts=0.02 seed=$seed truth=truth >trace.bin
		agree 'sort truth' 'retracedec trace.bin | symjoin names | pccalls | spanpair -s | figures count'
	done
}

@test "a call stops when its last instruction ends, and a tail call replaces its caller" {
	trace m+0 m+4:call f+0 f+4:jump g+0 g+4:ret m+8
	gives "$calls" '2 2 f m -' '4 2 g m -' '0 7 m - unfinished=1'
}

@test "branches not taken, and a loop to the first instruction, open nothing" {
	trace m+0:call f+0 f+4:call f+8:ret f+12:jump f+0 f+4:call f+8:ret m+4
	gives "$calls" '1 7 f m -' '0 9 m - unfinished=1'
}

@test "an interrupt between a call and its target nests in the caller" {
	trace m+0 m+4 i+0 i+4:ret m+8:call i+0 i+4:ret f+0 f+4:ret m+12
	gives "$calls" '2 2 i m -' '5 2 i m -' '7 2 f m -' '0 10 m - unfinished=1'
}

@test "a trace that starts in the middle of a call" {
	trace f+8 f+12:ret m+20 m+24
	gives "$calls" '0 2 f - -' '2 2 m - unfinished=1'
}

@test "a gap closes the open calls" {
	trace m+0:call f+0 gap g+8 g+12
	warns "$calls" '1 gap'
	is '1 1 f m unfinished=1' '0 2 m - unfinished=1' '2 2 g - unfinished=1'
}

@test "longjmp does not grow the stack" {
	# shellcheck disable=SC2046
	trace m+0 $(for ((i = 0; i < 40; i++)); do echo m+4:call f+0:call l+0:ret; done) m+4
	warns 'pccalls in | spanpair | cut -f 12 | sort -u' longjmp
	is - m 'm;f'
}

@test "with no flow it warns, and with no names it asks for symjoin" {
	trace m+0 m+4 f+0 f+4 m+8
	warns "$calls" 'no flow'
	is '2 2 f m -' '0 5 m - unfinished=1'
	fails 'retracedec "$data/trace.bin" | pccalls' symjoin
}

@test "flow from the wrong instruction set is warned of" {
	trace m+0:jump m+8 a+0 a+4:ret m+12 b+0 b+4:ret m+16 c+0 c+4:ret m+20 d+0 d+4:ret m+24
	warns 'pccalls in' 'another instruction set'
}
