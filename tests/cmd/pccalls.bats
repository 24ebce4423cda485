# shellcheck disable=SC2016,SC2034,SC2046,SC2094,SC2154
load ../helpers/common
load ../helpers/traces

builds='arm-O0 arm-O2 arm-Os arm-slower riscv-O0 riscv-O2 riscv-Os'
named() { retracedec "$data/fw/$1.trace" | symjoin "$data/fw/$1.elf"; }
figures() { aggr -k name -c "$1" | awk -F '\t' 'NR > 1 && $1 != "reset" { print $1, $3 }' | sort; }

calls='pccalls in | spanpair | grep span | cut -f 1,3,11-13'
counts='pccalls in | spanpair | figures count'

# finds 'TIME LENGTH NAME STACK ATTRS' ...: the calls, in the order that they stop, and no warning.
finds() { quiet "$calls" && is "$@"; }

# Times 0 to 2, which show that i is a handler, and the call that they give.
interrupt=(m+0:jump m+8 i+0:ret)
handled='2 1 i m -'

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
	trace m+0 $(repeat 40 m+4:call f+0:call l+0:ret) m+4
	quiet 'pccalls in | spanpair | cut -f 12 | sort -u'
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

@test "in recursion, a tail call returns to the outer call, and a handler to the inner" {
	trace m+0:call f+0 f+4:call f+0 f+12:jump g+0 g+4:ret f+8:ret m+4
	finds '3 2 f m;f -' '5 2 g m;f -' '1 7 f m recur=2' '0 9 m - unfinished=1'
	trace "${interrupt[@]}" m+12:call f+0 f+4:call f+0 f+12:jump i+0:ret f+8:ret f+8:ret m+16
	finds "$handled" '8 1 i m;f;f -' '6 4 f m;f -' '4 7 f m recur=4' '0 12 m - unfinished=1'
}

@test "an interrupt after a return nests in the caller, unless the return was not taken" {
	trace m+0:call f+0:ret i+0:ret m+4
	finds '1 1 f m -' '2 1 i m -' '0 4 m - unfinished=1'
	trace m+0:call f+0:ret i+0:ret f+4:ret m+4
	finds '2 1 i m;f -' '1 3 f m -' '0 5 m - unfinished=1'
	trace "${interrupt[@]}" m+12:call f+0 f+4:call f+0 f+20:ret i+0:ret f+8:ret m+16
	finds "$handled" '6 2 f m;f -' '8 1 i m;f -' '4 6 f m recur=2' '0 11 m - unfinished=1'
	trace m+0:call f+0:jump g+0:ret i+0:ret m+4
	finds '1 1 f m -' '2 1 g m -' '3 1 i m -' '0 5 m - unfinished=1'
}

@test "a last jump is a tail call, unless its target has been seen to be a handler" {
	trace m+0:jump f+0
	finds '0 1 m - -' '1 1 f - unfinished=1'
	trace m+0:jump i+0:ret m+20:jump i+0
	finds '1 1 i m -' '3 1 i m unfinished=1' '0 4 m - unfinished=1'
	trace m+0:jump i+0:ret m+0:jump i+0
	finds '1 1 i m -' '3 1 i m unfinished=1' '0 4 m - unfinished=1'
}

@test "a return may land anywhere in the caller, or be a jump within the function" {
	trace m+0:call f+0:ret m+40
	finds '1 1 f m -' '0 3 m - unfinished=1'
	trace m+0:call f+0:ret f+20:ret m+4
	finds '1 2 f m -' '0 4 m - unfinished=1'
	trace f+8:ret f+20 # with no caller in sight, it is the end of a recursive call
	finds '0 1 f - -' '1 1 f - unfinished=1'
}

@test "longjmp resumes the call that it lands in, by a return, a jump or an unread opcode" {
	for leap in 'l+0:ret m+40' 'l+0:jump m+40' 'l+0 m+4'; do
		trace m+0:call f+0:call "${leap% *}" "${leap#* }"
		finds '2 1 l m;f -' '1 2 f m -' '0 4 m - unfinished=1'
	done
}

@test "a return into another thread closes every open call" {
	trace m+0:call f+0:ret t+8
	warns "$calls" pcthreads '(1 time)'
	is '1 1 f m -' '0 2 m - unfinished=1' '2 1 t - unfinished=1'
	trace m+0:call f+0:call g+0 i+0:ret m+40 # a handler returns into another thread in m
	warns "$calls" pcthreads '(1 time)'
	is '3 1 i m;f;g -' '2 2 g m;f unfinished=1' '1 3 f m unfinished=1' '0 5 m - unfinished=1'
}

@test "an interrupt may enter through a table of vectors, or in the middle of a symbol" {
	trace m+0:call f+0:ret v+8:jump i+0:ret m+4
	finds '1 1 f m -' '2 1 v m -' '3 1 i m -' '0 5 m - unfinished=1'
	trace m+0:jump m+8 i+8:ret m+12:call f+0:ret i+8:ret m+16
	finds '2 1 i m -' '4 1 f m -' '5 1 i m -' '0 7 m - unfinished=1'
}

@test "an interrupt between a jump and its target changes no count" {
	trace m+0:call f+0 f+4:jump i+0:ret f+0 f+4:ret m+4
	finds '3 1 i m;f -' '1 5 f m -' '0 7 m - unfinished=1'
	trace "${interrupt[@]}" m+12:call f+0:jump i+0:ret g+0:ret m+16
	finds "$handled" '5 1 i m;f -' '4 2 f m -' '6 1 g m -' '0 8 m - unfinished=1'
	trace "${interrupt[@]}" m+12:call f+0:jump i+0:ret g+8:ret m+16
	finds "$handled" '4 1 f m -' '5 1 i m -' '6 1 g m -' '0 8 m - unfinished=1'
	trace "${interrupt[@]}" m+12:jump i+0:ret i+0:ret m+40
	finds "$handled" '4 1 i m -' '5 1 i m -' '0 7 m - unfinished=1'
}

@test "a first instruction that faults and runs again is one call" {
	trace m+0:call f+0 i+0:ret f+0 f+4:ret m+4
	finds '2 1 i m;f -' '1 4 f m -' '0 6 m - unfinished=1'
}

@test "running on into the next function replaces the call, even across an interrupt" {
	trace m+0:call f+254 g+0:ret m+4
	finds '1 1 f m -' '2 1 g m -' '0 4 m - unfinished=1'
	trace m+0:call f+252 i+0:ret g+0:ret m+4
	finds '2 1 i m;f -' '1 2 f m -' '3 1 g m -' '0 5 m - unfinished=1'
}

@test "a known handler that lies straight after the interrupted function is an interrupt" {
	trace "${interrupt[@]}" m+12:call h+252 i+0:ret h+254:ret m+16
	finds "$handled" '5 1 i m;h -' '4 3 h m -' '0 8 m - unfinished=1'
}

@test "an instruction with no flow returns only to the place after another function's call" {
	trace m+0:call f+0 m+4
	finds '1 1 f m -' '0 3 m - unfinished=1'
	trace m+0:call f+0 m+40
	finds '2 1 m m;f unfinished=1' '1 2 f m unfinished=1' '0 3 m - unfinished=1;recur=1'
	trace m+0:call f+0 f+4:call f+0 f+8:ret f+8:ret m+4
	finds '3 2 f m;f -' '1 5 f m recur=2' '0 7 m - unfinished=1'
}

@test "an exception mark makes the next step an interrupt, and a return mark does not" {
	trace m+0:call f+0 exception f+40:ret f+4:ret m+4
	finds '2 1 f m;f -' '1 3 f m recur=1' '0 5 m - unfinished=1'
	trace m+0:jump exception i+0
	finds '1 1 i m unfinished=1' '0 2 m - unfinished=1'
	trace m+0:call f+0 return f+40:ret m+4
	finds '1 2 f m -' '0 4 m - unfinished=1'
}

@test "a short return over a short recursive call is taken" {
	trace m+0:call f+0:jump f+10:call f+0:jump f+8:ret f+12:ret m+4
	finds '3 2 f m;f -' '1 5 f m recur=2' '0 7 m - unfinished=1'
}

@test "a call into the middle of a function is a long branch only from the same function" {
	trace m+0:call f+0:call f+40:ret m+4
	finds '1 2 f m -' '0 4 m - unfinished=1'
	trace m+0:call f+8:ret m+4
	finds '1 1 f m -' '0 3 m - unfinished=1'
}

@test "a jump into the middle of the caller is a return, and any other is a tail call" {
	trace m+0:call f+0:jump m+4
	finds '1 1 f m -' '0 3 m - unfinished=1'
	trace m+0:call f+0:jump g+8:ret m+4
	finds '1 1 f m -' '2 1 g m -' '0 4 m - unfinished=1'
	trace m+0:call f+0 f+4:call g+0:jump f+0:ret f+8:ret m+4
	finds '3 1 g m;f -' '4 1 f m;f -' '1 5 f m recur=1' '0 7 m - unfinished=1'
}

@test "with no flow, returns are guessed from where control lands" {
	trace f+8 m+20
	gives "$calls" '0 1 f - -' '1 1 m - unfinished=1'
	trace m+0 f+0 g+0 m+40
	gives "$calls" '2 1 g m;f -' '1 2 f m -' '0 4 m - unfinished=1'
	lacks err pcthreads
	trace m+0 f+0 f+4 f+0 f+40 f+8 m+4
	gives "$calls" '3 2 f m;f -' '1 5 f m recur=2' '0 7 m - unfinished=1'
}

@test "a long chain of tail calls keeps its caller, and what a handler interrupted" {
	trace m+0:call $(repeat 20 a+0:jump b+0:jump) c+0:ret m+4
	quiet "$counts" && is 'a 20' 'b 20' 'c 1' 'm 1'
	trace "${interrupt[@]}" m+12:jump i+0:jump $(repeat 20 a+0:jump b+0:jump) c+0:ret m+40
	quiet "$counts" && is 'a 20' 'b 20' 'c 1' 'i 2' 'm 1'
}

@test "a jump is taken as a tail call once 32 frames are above it" {
	trace m+0:jump $(repeat 15 a+0:jump b+0:jump) c+0:ret m+40
	gives "$counts" 'a 15' 'b 15' 'c 1' 'm 1'
	trace m+0:jump $(repeat 15 a+0:jump b+0:jump) c+0:jump d+0:ret m+40
	gives "$counts" 'a 15' 'b 15' 'c 1' 'd 1' 'm 2'
}

@test "a jump that holds back 65,536 rows is taken as a tail call, unless to a handler" {
	trace m+0:jump f+0 $(repeat 33000 f+4:call g+0:ret) f+8:ret m+40
	gives "$counts" 'f 1' 'g 33000' 'm 2'
	trace "${interrupt[@]}" m+12:jump i+0 $(repeat 33000 i+4:call g+0:ret) i+8:ret m+40
	gives "$counts" 'g 33000' 'i 2' 'm 1'
}

@test "longjmp is followed through 4,096 frames, and the stack is emptied at 65,536" {
	starts='pccalls in | cut -f 2,11 | grep -c "^start.m"'
	trace m+0:call $(repeat 4094 f+0:call) l+0:ret m+40
	gives "$starts" 1
	trace m+0:call $(repeat 4095 f+0:call) l+0:ret m+40
	gives "$starts" 2
	trace $(repeat 65537 f+0:call)
	warns 'pccalls in | cut -f 1,2 | grep -c "^65536.stop"' '(1 time)'
	is 65536
}

@test "time that no instruction covers is a gap" {
	trace m+0:call f+0 f+4 f+8
	sed 3d in >holed && mv holed in
	warns "$calls" '1 gap'
	is '1 1 f m unfinished=1' '0 2 m - unfinished=1' '3 1 f - unfinished=1'
}

@test "a sample with a count of 0 is more time for the instruction before it" {
	trace m+0:call f+0:ret
	kind=sample unit=insns count=0 span 2 5 f >>in
	kind=sample unit=insns addr=0xd04 span 7 1 m - off=4 >>in
	finds '1 6 f m -' '0 8 m - unfinished=1'
	trace m+0:call
	kind=sample unit=insns count=0 span 1 5 m >>in
	kind=sample unit=insns addr=0x600 span 6 1 f - off=0 >>in
	finds '6 1 f m unfinished=1' '0 7 m - unfinished=1'
}

@test "a trace with no addresses is followed by its offsets and flow" {
	trace m+0:call f+0 f+4:ret m+4 i+0:ret m+8
	awk -F '\t' -v OFS='\t' '{ $7 = "-" } 1' in >bare && mv bare in
	finds '1 2 f m -' '4 1 i m -' '0 6 m - unfinished=1'
}

@test "a jump out and back again nests, but does not make its target a handler" {
	trace m+0:jump g+0:jump m+20:jump g+0
	finds '1 1 g m -' '0 3 m - -' '3 1 g - unfinished=1'
}

@test "an interrupt after a tail call and a loop nests in the function that looped" {
	trace m+0:call f+0:jump g+0 g+4:jump i+0:ret g+0:ret m+4
	finds '1 1 f m -' '4 1 i m;g -' '2 4 g m -' '0 7 m - unfinished=1'
}

@test "interrupts that follow one another do not nest" {
	trace m+0:call f+0:ret i+0:ret j+0:ret m+4
	finds '1 1 f m -' '2 1 i m -' '3 1 j m -' '0 5 m - unfinished=1'
	trace "${interrupt[@]}" j+0:ret m+12
	finds "$handled" '3 1 j m -' '0 5 m - unfinished=1'
}

@test "a return is not taken even in the first function, or straight after an interrupt" {
	trace f+8:ret f+12
	finds '0 2 f - unfinished=1'
	trace "${interrupt[@]}" i+4:ret m+12
	finds '2 2 i m -' '0 5 m - unfinished=1'
}

@test "a jump that was taken as a tail call does not stop again in a long chain" {
	trace m+0:jump f+0 $(repeat 33000 f+4:call g+0:ret) f+8:jump $(repeat 20 a+0:jump b+0:jump)
	quiet "$counts" && is 'a 20' 'b 20' 'f 1' 'g 33000' 'm 1'
}

@test "a handler that ends in a tail call lasts until the return" {
	trace m+0:jump m+4 i+0:jump g+0 g+4:ret m+8
	finds '3 2 g m;i -' '2 3 i m -' '0 6 m - unfinished=1'
	trace m+0:jump i+0:jump g+0:jump h+0:ret m+40 # first seen after a branch
	finds '2 1 g m;i -' '3 1 h m;i -' '1 3 i m -' '0 5 m - unfinished=1'
	trace m+0:jump m+8 i+0:jump g+0:ret j+0:ret m+12 # another follows at once
	finds '3 1 g m;i -' '2 2 i m -' '4 1 j m -' '0 6 m - unfinished=1'
	trace m+0:jump m+8 i+0:jump g+0:ret j+0:ret g+4:ret m+12 # or nests, after a return not taken
	finds '4 1 j m;i;g -' '3 3 g m;i -' '2 4 i m -' '0 7 m - unfinished=1'
	trace m+0:jump m+8 i+254 j+0:ret m+12 # it runs on into the next symbol
	finds '3 1 j m;i -' '2 2 i m -' '0 5 m - unfinished=1'
	trace m+0:jump m+8 i+0:jump g+0
	finds '3 1 g m;i unfinished=1' '2 2 i m unfinished=1' '0 4 m - unfinished=1'
	trace m+0:jump m+8 i+0:jump $(repeat 20 a+0:jump b+0:jump) c+0:ret m+12
	quiet "$calls | grep '.i.m'" && is '2 42 i m -'
}

@test "a handler that first comes after a call or a return is recognised later" {
	trace m+0:call i+0:jump g+0:ret f+0:jump h+0:ret m+4 i+0:ret m+8
	finds '2 1 g m;i -' '1 2 i m -' '3 1 f m -' '4 1 h m -' '6 1 i m -' '0 8 m - unfinished=1'
	trace m+0:call f+0:jump h+0:ret i+0:jump g+0:ret m+4 i+0:ret m+8
	finds '1 1 f m -' '2 1 h m -' '4 1 g m;i -' '3 2 i m -' '6 1 i m -' '0 8 m - unfinished=1'
}

@test "in real builds, what a handler calls always stands on it" {
	for build in $builds; do
		gives "named $build | pccalls | spanpair | cut -f 11,12 | sed -n 's/^tick.*[^a-z]//p' | sort -u" timer
	done
}

@test "a shared epilogue belongs to the function that jumps to it" {
	for name in __riscv_restore_4 a.c:OUTLINED_FUNCTION_2; do
		trace m+0:call f+0:jump r+0 r+4:ret i+0:ret m+4
		awk -F '\t' -v OFS='\t' -v name=$name '$11 == "r" { $11 = name } 1' in >named && mv named in
		finds "2 2 $name m;f -" '1 3 f m -' '4 1 i m -' '0 6 m - unfinished=1'
	done
}

@test "a reset ends every open call" {
	for last in f+4 f+4:jump f+4:ret; do
		trace r+0:call f+0 $last r+0:call f+0
		warns "$calls" '1 reset'
		is '1 2 f r unfinished=1' '0 3 r - unfinished=1' '4 1 f r unfinished=1' '3 2 r - unfinished=1'
	done
}

@test "the first address is no reset after a call, in a loop, or once its function has returned" {
	trace r+0:call f+0:call r+0
	quiet "$counts" && is 'f 1' 'r 2'
	trace r+0 r+4:jump r+0
	finds '0 3 r - unfinished=1'
	trace f+0:ret m+8:call g+0:jump f+0:ret m+12
	finds '0 1 f - -' '2 1 g m -' '3 1 f m -' '1 4 m - unfinished=1'
}

@test "marks stay in time order with the rows that are held back" {
	trace m+0:jump f+0 f+4:call g+0:ret f+8 return f+12:call g+0:ret return f+16
	gives 'pccalls in | cut -f 1,2,11' '0 start m' '1 stop m' '1 start f' '3 start g' '4 stop g' \
		'5 mark return' '6 start g' '7 stop g' '7 mark return' '8 stop f'
	quiet 'pccalls in | spanlaps'
}

# sched TIME in|out, and insn TIME NAME OFFSET [FLOW], on $track.
sched() { unit=insns module=- point "$1" mark sched "sched=$2"; }
insn() {
	kind=sample unit=insns addr=$(printf 0x%x $((256 * $(printf %d "'$2") + $3))) span "$1" 1 "$2" - "off=$3${4:+;flow=$4}"
}

@test "time away is no gap, and at a switch the order is stops, out, in, starts" {
	{ insn 0 m 0 call && insn 1 f 0 ret && sched 2 out && sched 9 in && insn 9 m 4 call && sched 10 out &&
		sched 20 in && insn 20 g 0; } >in
	quiet 'pccalls in | cut -f 1,2,11,13'
	is '0 start m -' '1 start f -' '2 stop f -' '2 mark sched sched=out' '9 mark sched sched=in' \
		'10 mark sched sched=out' '20 mark sched sched=in' '20 start g -' '21 stop g unfinished=1' '21 stop m unfinished=1'
}

@test "a first instruction that faults and runs again after time away is one call" {
	{ insn 0 m 0 call && insn 1 f 0 && sched 2 out && sched 9 in && insn 9 f 0; } >in
	gives 'pccalls in | grep start | cut -f 11' m f
}

@test "on the interrupts track a handler ends at its return, and entering it again is no reset" {
	for track in interrupts cpu1/interrupts; do
		{ sched 5 in && insn 5 i 0 jump && insn 6 g 0 ret && sched 7 out &&
			sched 20 in && insn 20 j 0 ret && insn 21 i 0 ret && sched 22 out; } >in
		quiet 'pccalls in | grep -v sched | cut -f 1,2,11,13'
		is '5 start i -' '6 start g -' '7 stop g -' '7 stop i -' '20 start j -' '21 stop j -' '21 start i -' '22 stop i -'
	done
}

@test "srcjoin's rows are refused" {
	kind=sample unit=insns span 0 1 f - 'src=1' >in
	fails 'pccalls in' 'use symjoin'
}
