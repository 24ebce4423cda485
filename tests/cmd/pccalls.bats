# shellcheck disable=SC2016,SC2034,SC2046,SC2086,SC2094,SC2154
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

@test "a call stops when its last instruction ends, and a tail call nests in its caller" {
	trace m+0 m+4:call f+0 f+4:jump g+0 g+4:ret m+8
	gives "$calls" '4 2 g m;f -' '2 4 f m -' '0 7 m - unfinished=1'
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
	finds '5 2 g m;f;f -' '3 4 f m;f -' '1 7 f m recur=4' '0 9 m - unfinished=1'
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
	finds '2 1 g m;f -' '1 2 f m -' '3 1 i m -' '0 5 m - unfinished=1'
}

@test "a function is unfinished if the one that it jumped to is, or a handler that interrupted its jump" {
	trace m+0:jump f+0
	finds '1 1 f m unfinished=1' '0 2 m - unfinished=1'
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

@test "a handler that returns to before a return, which so never ran, is no context switch" {
	trace m+0:call f+0 f+4 f+8:ret exception i+0:ret f+4 f+8:ret m+4
	finds '4 1 i m;f -' '1 6 f m -' '0 8 m - unfinished=1'
}

@test "an interrupt may enter through a table of vectors, or in the middle of a symbol" {
	trace m+0:call f+0:ret v+8:jump i+0:ret m+4
	finds '1 1 f m -' '3 1 i m;v -' '2 2 v m -' '0 5 m - unfinished=1'
	trace m+0:jump m+8 i+8:ret m+12:call f+0:ret i+8:ret m+16
	finds '2 1 i m -' '4 1 f m -' '5 1 i m -' '0 7 m - unfinished=1'
}

@test "an interrupt between a jump and its target changes no count" {
	trace m+0:call f+0 f+4:jump i+0:ret f+0 f+4:ret m+4
	finds '3 1 i m;f -' '1 5 f m -' '0 7 m - unfinished=1'
	trace "${interrupt[@]}" m+12:call f+0:jump i+0:ret g+0:ret m+16
	finds "$handled" '5 1 i m;f -' '6 1 g m;f -' '4 3 f m -' '0 8 m - unfinished=1'
	trace "${interrupt[@]}" m+12:call f+0:jump i+0:ret g+8:ret m+16
	finds "$handled" '5 1 i m;f -' '6 1 g m;f -' '4 3 f m -' '0 8 m - unfinished=1'
	trace "${interrupt[@]}" m+12:jump i+0:ret i+0:ret m+40
	finds "$handled" '4 1 i m -' '5 1 i m -' '0 7 m - unfinished=1'
}

@test "a first instruction that faults and runs again is one call" {
	trace m+0:call f+0 i+0:ret f+0 f+4:ret m+4
	finds '2 1 i m;f -' '1 4 f m -' '0 6 m - unfinished=1'
}

@test "running on into the next function is a tail call, even across an interrupt" {
	trace m+0:call f+254 g+0:ret m+4
	finds '2 1 g m;f -' '1 2 f m -' '0 4 m - unfinished=1'
	trace m+0:call f+252 i+0:ret g+0:ret m+4
	finds '2 1 i m;f -' '3 1 g m;f -' '1 3 f m -' '0 5 m - unfinished=1'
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
	finds '2 1 g m;f -' '1 2 f m -' '0 4 m - unfinished=1'
	trace m+0:call f+0 f+4:call g+0:jump f+0:ret f+8:ret m+4
	finds '4 1 f m;f;g -' '3 2 g m;f -' '1 5 f m recur=1' '0 7 m - unfinished=1'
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

@test "a loop of tail calls keeps count, total and max exact, in at most four frames" {
	trace m+0:call $(repeat 100 a+0:jump b+0:jump) a+0:ret m+4
	quiet 'pccalls in | spanpair | aggr -k name -c count,total,self,max | grep ^[ab] | sort'
	is 'a insns 101 201 101 201' 'b insns 100 200 100 200'
	gives 'pccalls in | spanpair | cut -f 12 | sort -u' - m 'm;a' 'm;a;b'
}

@test "a loop of 25 tail calls stops growing too, even if another runs above it" {
	loop=$(printf '%s+0:jump ' a b c d e f g h i j k l n o p q r s t u v w x y z)
	deepest='pccalls in | awk "{ n += \$2 == \"start\" ? 1 : -1; if (n > most) most = n } END { print most }"'
	trace m+0:call $(repeat 4 $loop) a+0:ret m+4
	gives "$deepest" 27
	trace m+0:call $(repeat 4 $loop a+0 a+8:call $loop $loop b+0:ret a+12:jump b+0:jump) a+0:ret m+4
	gives "$deepest" 53
}

@test "a function that first comes late in a loop of tail calls lasts until the return" {
	trace m+0:call $(repeat 5 a+0:jump b+0:jump) c+0:jump $(repeat 5 a+0:jump b+0:jump) a+0:ret m+4
	gives 'pccalls in | spanpair | figures total' 'a 22' 'b 21' 'c 12' 'm 24'
}

@test "a return that holds back 65,536 rows was taken, unless a known handler came next" {
	long="i+0 $(repeat 33000 i+4:call g+0:ret) i+8:ret"
	trace m+0:call f+0:jump h+0:ret $long m+4
	gives 'pccalls in | spanpair | figures total | grep ^[fh]' 'f 2' 'h 1'
	trace "${interrupt[@]}" m+12:call f+0:jump h+0:ret $long h+4:ret m+16
	gives 'pccalls in | spanpair | figures total | grep ^[fh]' 'f 66005' 'h 66004'
}

@test "a storm of interrupts with tail calls nests in the function that it interrupts" {
	trace m+0:call f+0 $(repeat 100 exception i+0:jump g+0:ret) f+4:ret m+4
	gives "$calls | cut -f 2-4 | sort -u" '1 g m;f;i' '2 i m;f' '202 f m' '204 m -'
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

@test "a jump out and back again ends the call, as with a cold part" {
	trace m+0:jump g+0:jump m+20:jump g+0
	finds '1 1 g m -' '3 1 g m unfinished=1' '0 4 m - unfinished=1'
}

@test "an interrupt after a tail call and a loop nests in the function that looped" {
	trace m+0:call f+0:jump g+0 g+4:jump i+0:ret g+0:ret m+4
	finds '4 1 i m;f;g -' '2 4 g m;f -' '1 5 f m -' '0 7 m - unfinished=1'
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

@test "a handler that ends in a tail call lasts until the return" {
	trace m+0:jump m+4 i+0:jump g+0 g+4:ret m+8
	finds '3 2 g m;i -' '2 3 i m -' '0 6 m - unfinished=1'
	trace m+0:jump i+0:jump g+0:jump h+0:ret m+40 # first seen after a branch
	finds '3 1 h m;i;g -' '2 2 g m;i -' '1 3 i m -' '0 5 m - unfinished=1'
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

@test "a handler that first comes after a call or a return lasts through its tail call" {
	trace m+0:call i+0:jump g+0:ret f+0:jump h+0:ret m+4 i+0:ret m+8
	finds '2 1 g m;i -' '1 2 i m -' '4 1 h m;f -' '3 2 f m -' '6 1 i m -' '0 8 m - unfinished=1'
	trace m+0:call f+0:jump h+0:ret i+0:jump g+0:ret m+4 i+0:ret m+8
	finds '2 1 h m;f -' '1 2 f m -' '4 1 g m;i -' '3 2 i m -' '6 1 i m -' '0 8 m - unfinished=1'
}

@test "in real builds, what a handler calls always stands on it" {
	for build in $builds; do
		gives "named $build | pccalls | spanpair | cut -f 11,12 | sed -n 's/^tick.*[^a-z]//p' | sort -u" timer
	done
}

# call LETTER NAME: renames a function of the trace.
call() {
	awk -F '\t' -v OFS='\t' -v old="$1" -v name="$2" '$11 == old { $11 = name } 1' in >named && mv named in
}

@test "glue is its caller's, whether it is called, jumped to or jumps on" {
	for name in __riscv_{save,restore}_4 a.c:OUTLINED_FUNCTION_2 __gnu_thumb1_case_uqi '?Subroutine12' \
		'$Ven$TT$L$$g' __g_{veneer,from_thumb,from_arm} __{Thumbv7ABSLong,ARMV7PILong,AArch64ADRP}Thunk_g; do
		trace m+0:call f+0:call r+0:jump g+0:ret f+4:jump r+0 r+4:ret i+0:ret m+4
		call r "$name"
		finds '3 1 g m;f -' '1 6 f m -' '7 1 i m -' '0 9 m - unfinished=1'
	done
}

@test "glue with no caller open, and a function with a name like glue, keep their own cost" {
	trace r+0:jump f+0
	call r __f_veneer
	finds '1 1 f __f_veneer unfinished=1' '0 2 __f_veneer - unfinished=1'
	for name in wood_veneer __riscv_save_fp OUTLINED_FUNCTION_x __ARM_start; do
		trace m+0:call r+0:ret m+4
		call r $name
		finds "1 1 $name m -" '0 3 m - unfinished=1'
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
	finds '0 1 f - -' '3 1 f m;g -' '2 2 g m -' '1 4 m - unfinished=1'
}

@test "marks stay in time order with the rows that are held back" {
	trace m+0:call f+0:ret i+0:call g+0:ret i+4 return i+8:call g+0:ret return i+12:ret m+4
	gives 'pccalls in | cut -f 1,2,11' '0 start m' '1 start f' '2 stop f' '2 start i' '3 start g' '4 stop g' \
		'5 mark return' '6 start g' '7 stop g' '7 mark return' '8 stop i' '9 stop m'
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

@test "where the interrupts track resumes inside a function is no handler to a thread" {
	{ track=interrupts sched 0 in && track=interrupts insn 0 p 8 ret && track=interrupts sched 1 out &&
		insn 1 m 0 call && insn 2 p 0 && insn 3 p 4 call && insn 4 s 0 ret && insn 5 p 8 ret && insn 6 m 4; } >in
	quiet 'pccalls in | grep -v interrupts | grep start | cut -f 11'
	is m p s
}

@test "on the interrupts track a handler ends at its return, and entering it again is no reset" {
	for track in interrupts cpu1/interrupts; do
		{ sched 5 in && insn 5 i 0 jump && insn 6 g 0 ret && sched 7 out &&
			sched 20 in && insn 20 j 0 ret && insn 21 i 0 ret && sched 22 out; } >in
		quiet 'pccalls in | grep -v sched | cut -f 1,2,11,13'
		is '5 start i -' '6 start g -' '7 stop g -' '7 stop i -' '20 start j -' '21 stop j -' '21 start i -' '22 stop i -'
	done
}

@test "on the interrupts track an exception straight after the outermost return ends that handler" {
	rows() { awk -F '\t' -v OFS='\t' '{ $9 = "interrupts" } 1' in | pccalls | cut -f 1,2,11,13; }
	trace exception i+0:jump g+0:ret exception j+0 j+4
	gives rows '0 mark exception -' '0 start i -' '1 start g -' '2 stop g -' '2 stop i -' '2 mark exception -' \
		'2 start j -' '4 stop j unfinished=1'
	trace exception i+0:jump g+0:ret exception j+0:ret g+4 # so this is no return that was not taken
	gives 'rows | grep -e "stop.[gi]"' '2 stop g -' '2 stop i -' '4 stop g unfinished=1'
	trace exception i+0:jump exception k+0:ret exception j+0:ret i+40:ret # k is not the outermost
	gives 'rows | grep stop' '2 stop k -' '3 stop j -' '4 stop i unfinished=1'
}

# sourced FRAMES+OFFSET[:FLOW] ...: as trace, with srcjoin's rows. FRAMES is a letter for the
# called function, and one for each that is inlined. An offset of 100 begins a piece.
sourced() {
	trace $(printf '%s\n' "$@" | sed 's/^\(.\)[a-z]*/\1/')
	printf '%s\n' "$@" | sed 's/+.*//' | paste in - | awk -F '\t' -v OFS='\t' '{
		for (i = 1; i < length($14); i++)
			$12 = (i > 1 ? $12 ";" : "") substr($14, i, 1)
		$11 = substr($14, i)
		$13 = $13 ";src=1"
		print
	}' | cut -f 1-13 | sed 's/off=100\(.*\)/off=0\1;piece=1/' >named && mv named in
}
points='pccalls in | cut -f 1,2,11,13'

@test "each stretch of an inlined function gets a start and a stop, and holds what it calls" {
	sourced m+0 ma+4 mab+8:call f+0:ret mab+12 m+16 ma+20
	quiet "$points"
	is '0 start m -' '1 start a inlined=1' '2 start b inlined=1' '3 start f -' '4 stop f -' '5 stop b -' \
		'5 stop a -' '6 start a inlined=1' '7 stop a unfinished=1' '7 stop m unfinished=1'
}

@test "a recursive call from an inlined function opens it again, and a return ends it" {
	sourced m+0:call fa+0:call fa+0:jump fa+20:ret fa+4:ret m+4
	quiet "$points | grep '	a	'"
	is '1 start a inlined=1' '2 start a inlined=1' '4 stop a -' '5 stop a -'
}

@test "a function that is inlined in itself is one frame" {
	sourced m+0 mm+4 mmaa+8 ma+12
	gives "$points" '0 start m -' '2 start a inlined=1' '4 stop a unfinished=1' '4 stop m unfinished=1'
}

@test "a piece opens no frame when it is entered from its own function, inlined or not" {
	sourced m+0:call f+0:call f+100:ret f+4:ret mf+4:call f+100:ret m+8:call f+100:ret m+12
	quiet "$points | grep -v '	m	'"
	is '1 start f -' '4 stop f -' '4 start f inlined=1' '6 stop f -' '7 start f -' '8 stop f -'
}

@test "what is inlined in glue gets no frame" {
	sourced ma+0:call rb+0:ret ma+4
	sed 's/	b	r	/	b	OUTLINED_FUNCTION_1	/' in >named && mv named in
	gives "$points" '0 start m -' '0 start a inlined=1' '3 stop a unfinished=1' '3 stop m unfinished=1'
}

@test "a function with a semicolon in its name is the same in a stack" {
	{
		kind=sample unit=insns addr=0x10 span 0 1 'f<[u8; 4]>' - 'off=0;src=1'
		kind=sample unit=insns addr=0x12 span 1 1 a 'f<[u8\x3b 4]>' 'off=2;src=1'
	} >in
	gives 'pccalls in | grep start | cut -f 11' 'f<[u8; 4]>' a
}

@test "srcjoin's rows are refused if symjoin has not given them offsets" {
	kind=sample unit=insns span 0 1 f - 'src=1' >in
	fails 'pccalls in' 'use symjoin before srcjoin'
}
