# shellcheck disable=SC2016,SC2046,SC2154
load ../helpers/common
load ../helpers/traces

named() { retracedec "$data/rtos.bin" | symjoin "$data/rtos.elf"; }

# Each run of instructions on one track, as "length track".
turns() { grep sample | cut -f 9 | uniq -c | awk '{ print $1, $2 }'; }
splits() { quiet 'pcthreads in | turns' && is "$@"; }

# The boot code in r is interrupted by h, which starts thread a.
boot=(r+0:jump r+8 h+0 h+4:ret a+0)

# Flows through a register.
bx='jump;indirect=1' blx='call;indirect=1'

# busy N WORD: that instruction and the next, which jumps back to it, N times.
busy() { repeat "$1" "$2 ${2%+*}+$((${2#*+} + 4)):jump"; }

@test "on a real scheduler, every thread's counts equal the firmware's own" {
	agree 'sort "$data/rtos.calls"' 'named | pcthreads | pccalls | spanpair -s | aggr -k track,name -c count |
		awk "NR > 1 && \$1 != \$2 && \$2 != \"reset\" && \$2 != \"pendsv\" { print \$1, \$2, \$4 }" | sort'
	! grep -v guess err || fail 'it warns of more than guesses'
}

@test "only the track changes, and selves add up to the trace" {
	agree 'named | cut -f 1-8,10-' 'named | pcthreads | grep -v sched= | cut -f 1-8,10-'
	gives "named | pcthreads | pccalls | spanpair | aggr -k '' -c self | sed 1d" "insns $(($(named | wc -l)))"
}

@test "random programs, longer than the rows that are held, are split exactly" {
	gen symbols n=30 form=nm >names
	for seed in 1 2 3; do
		gen threads n=$((seed == 1 ? 200000 : 20000)) threads=$((2 * seed + 1)) functions=30 switches=0.02 seed=$seed truth=truth >trace.bin
		agree 'sort truth' 'retracedec trace.bin | symjoin names | pcthreads | aggr -k track -c count | awk "NR > 1 { print \$1, \$3 }" | sort'
	done
}

@test "a crowd of threads, many of them interrupted at a branch that has yet to be seen taken, is split exactly" {
	gen symbols n=1200 form=nm >names
	for seed in 3 4; do
		gen threads n=40000 threads=250 functions=1200 switches=0.02 seed=$seed truth=truth >trace.bin
		agree 'sort truth' 'retracedec trace.bin | symjoin names | pcthreads | aggr -k track -c count | awk "NR > 1 { print \$1, \$3 }" | sort'
	done
}

@test "a thread that is interrupted at a new jump goes on, though another's new call could lead there" {
	trace "${boot[@]}" a+4 a+8:jump h+0 h+4:ret b+0 b+4:call h+0 h+4:ret c+0 h+0 h+4:ret a+4
	splits '2 -' '2 interrupts' '3 a' '2 interrupts' '2 b' '2 interrupts' '1 c' '2 interrupts' '1 a'
	gives 'pcthreads in | awk "/guess/ { n++ } END { print n + 0 }"' 0
}

@test "a switch is an out and an in at one time, and the first thread has no in" {
	trace "${boot[@]}"
	gives 'pcthreads in | grep mark | cut -f 1,9,11,13' \
		'2 - sched sched=out' '2 interrupts sched sched=in' '4 interrupts sched sched=out' '4 a sched sched=in'
}

@test "two threads inside one function are told apart by where they return" {
	trace "${boot[@]}" a+4:call f+0 h+0 h+4:ret b+0:call f+0 h+0 h+4:ret f+4:ret b+4 h+0 h+4:ret f+4:ret a+8
	splits '2 -' '2 interrupts' '3 a' '2 interrupts' '2 b' '2 interrupts' '2 b' '2 interrupts' '2 a'
}

@test "threads with one entry are numbered, and a choice between equals is marked as a guess" {
	trace "${boot[@]}" a+4 a+8 h+0 h+4:ret a+0 a+4 a+8 h+0 h+4:ret a+12
	warns 'pcthreads in | grep sched=in | grep -v interrupts | cut -f 9,13' 'guess' '(1 time): a'
	is 'a sched=in' 'a#2 sched=in' 'a sched=in;guess=1'
}

@test "a guess is told of if it covers 1% of the trace, with the turns after an interrupt" {
	local twins=("${boot[@]}" a+4 a+8 h+0 h+4:ret a+0 a+4 a+8 h+0 h+4:ret a+12 h+0 h+4:ret)
	trace "${twins[@]}" b+0 $(busy 200 b+4)
	quiet 'pcthreads in | grep -c guess=1' && is 1
	trace $(printf '%s\n' "${twins[@]}" | sed 's/h+0/exception &/') $(busy 200 a+16)
	warns 'pcthreads in' 'was a guess'
	! grep QEMU err || fail 'the trace need not be from QEMU'
}

@test "the stack pointer tells apart threads that wait in the same place" {
	twins() {
		trace r+0:jump r+8 h+0 h+4:ret 'a+0:call;sp=0x1100' 'f+0:-;sp=0x10f0' h+0 h+4:ret \
			'a+0:call;sp=0x1200' 'f+0:-;sp=0x11f0' h+0 h+4:ret b+0 h+0 h+4:ret "f+4:ret;sp=$1" "a+4:-;sp=$1"
		quiet 'pcthreads in | turns | tail -n 1'
	}
	twins 0x10f0 && is '2 a'
	twins 0x11f0 && is '2 a#2'
}

@test "a thread that was interrupted at a call is not taken to be at any stack pointer" {
	trace r+0:jump r+8 exception h+0:ret 'a+0:call;sp=0x1100' exception h+0:ret \
		'b+0:call;sp=0x1200' exception h+0:ret c+0 exception h+0:ret 'f+0:ret;sp=0x1100' a+4
	splits '2 -' '1 interrupts' '1 a' '1 interrupts' '1 b' '1 interrupts' '1 c' '1 interrupts' '2 a'
	trace r+0:jump r+8 exception h+0:ret 'a+0:call;sp=0x1100' 'f+0:-;sp=0x10f0' exception h+0:ret \
		'b+0:call;sp=0x1200' exception h+0:ret 'f+4:ret;sp=0x10f0' a+4
	splits '2 -' '1 interrupts' '2 a' '1 interrupts' '1 b' '1 interrupts' '2 a'
}

@test "a handler may return to a trampoline, which switches by a call and leaves by an exception" {
	local enter=(exception h+0:ret t+0:call s+0:ret) leave=(t+4 exception v+0:ret)
	trace r+0:call s+0:ret a+0 "${enter[@]}" b+0 "${enter[@]}" "${leave[@]}" a+4 "${enter[@]}" "${leave[@]}" b+4 \
		"${enter[@]}" "${leave[@]}" a+8
	splits '2 -' '1 a' '3 interrupts' '1 b' '5 interrupts' '1 a' '5 interrupts' '1 b' '5 interrupts' '1 a'
}

@test "a thread is named after the function that its wrapper calls, jumps to, or has called" {
	trace r+0:call s+0:ret "w+0:$blx" a+0:call s+0:ret "w+0:$blx" b+0:call s+0:ret a+4
	splits '2 -' '3 a' '3 b' '1 a'
	trace r+0:call s+0:ret "w+0:$bx" a+0:call s+0:ret "w+0:$bx" b+0:call s+0:ret a+4
	splits '2 -' '3 a' '3 b' '1 a'
	trace r+0:call s+0:ret "w+0:$blx" a+0:ret "w+4:$blx" x+0:call s+0:ret "w+0:$blx" b+0:ret w+4
	splits '2 -' '5 a' '3 b'
}

@test "an entry function is no wrapper if its indirect call is finished, repeated, late or its alone" {
	trace r+0:call s+0:ret a+0:call s+0:ret "b+0:$blx" f+0
	splits '2 -' '2 a' '2 b'
	trace "${boot[@]}" "a+4:$blx" f+0:ret a+8
	splits '2 -' '2 interrupts' '4 a'
	trace "${boot[@]}" "a+4:$blx" f+0:ret a+8:jump "a+4:$blx" g+0
	splits '2 -' '2 interrupts' '6 a'
	trace "${boot[@]}" $(busy 600 a+4) "a+12:$blx" f+0
	splits '2 -' '2 interrupts' '1203 a'
}

@test "a wrapper in which many threads start is not taken for a handler" {
	local words=(r+0:call s+0 h+0 h+4:ret) want=('2 -') name mark
	for name in a b c d e f g; do
		words+=("w+0:$blx" "$name+0:call" s+0 h+0 h+4:ret)
		want+=('2 interrupts' "3 $name")
	done
	for mark in '' exception; do
		trace $(printf '%s\n' "${words[@]}" s+4:ret a+4 | sed "s/h+0/$mark &/")
		splits "${want[@]}" '2 interrupts' '2 a'
	done
}

@test "where exceptions are marked, a call of a handler is a call" {
	trace m+0 exception h+0:ret m+4:call h+0:ret m+8
	splits '1 -' '1 interrupts' '3 -'
}

@test "a handler or a function may return by a jump through a register" {
	trace r+0:jump r+8 h+0 "h+4:$bx" a+0:call f+0 h+0 "h+4:$bx" b+0 h+0 "h+4:$bx" "f+4:$bx" a+4 h+0 "h+4:$bx" b+4
	splits '2 -' '2 interrupts' '2 a' '2 interrupts' '1 b' '2 interrupts' '2 a' '2 interrupts' '1 b'
}

@test "a handler's jump starts threads even if none ever resumes" {
	trace r+0:jump r+8 $(for name in a b c d e f; do echo h+0 "h+4:$bx" $name+0 $name+4; done)
	quiet 'pcthreads in | turns | grep -v interrupts' && is '2 -' '2 a' '2 b' '2 c' '2 d' '2 e' '2 f'
	trace r+0:jump r+8 h+0 "h+4:$bx" a+0 $(busy 5 a+4)
	splits '2 -' '2 interrupts' '11 a'
}

@test "the first thread may be entered by a lone jump from a handler, after other jumps" {
	trace r+0:jump r+8 v+0 "v+4:$bx" u+0:call "t+0:$bx" a+0 h+0 h+4:ret b+0 h+0 h+4:ret a+4
	splits '2 -' '4 interrupts' '1 a' '2 interrupts' '1 b' '2 interrupts' '1 a'
}

@test "a handler's tail call through a pointer is no thread, even if it is interrupted" {
	local nested=(h+0 "h+4:$bx" f+0 i+0:ret f+4:ret)
	trace m+0:jump m+8 "${nested[@]}" m+12 "${nested[@]}" m+16 "${nested[@]}" m+20 h+0 "h+4:$bx" f+0
	splits '2 -' '5 interrupts' '1 -' '5 interrupts' '1 -' '5 interrupts' '1 -' '3 interrupts'
	trace m+0:jump m+8 h+0 "h+4:$bx" f+0 $(busy 70000 f+4) f+12:ret m+12
	splits '2 -' '140004 interrupts' '1 -'
}

@test "the first thread may be entered by a lone jump from the startup code, long before a switch" {
	for n in 1 70000; do
		trace r+0:call "s+0:$bx" a+0 $(busy $n a+4) a+12 h+0 h+4:ret b+0 h+0 h+4:ret a+16 h+0 h+4:ret b+4
		splits '2 -' "$((2 * n + 2)) a" '2 interrupts' '1 b' '2 interrupts' '1 a' '2 interrupts' '1 b'
	done
}

@test "a first thread that is found too late is an error, and the stack pointer finds it at once" {
	late() {
		trace r+0:call "s+0:$bx$1" "a+0:-$2" a+4 a+8:jump a+4 h+0 h+4:ret b+0 h+0 h+4:ret a+8 h+0 h+4:ret b+4
		awk -F '\t' -v OFS='\t' '
			NR == 4 { first = $0; next }
			NR == 5 { sub(/^[0-9]*/, "", first); sub(/^[0-9]*/, ""); for (t = 3; t < 1200000; t += 2) print t first "\n" t + 1 $0; next }
			NR > 5 { $1 = t++ } 1' in | pcthreads >rows && sed -n 1000p rows | cut -f 9
	}
	fails late 'first thread' 'add cpu'
	gives "late ';sp=0x1000' ';sp=0x2000'" a
}

@test "startup code's tail call through a pointer is no thread" {
	trace r+0:call "s+0:$bx" f+0 h+0:ret f+4
	splits '3 -' '1 interrupts' '1 -'
	trace r+0:call "s+0:$bx" f+0 h+0 h+4:ret b+0 h+0 h+4:ret f+4:ret r+4
	splits '3 -' '2 interrupts' '1 b' '2 interrupts' '2 -'
	trace r+0:call "s+0:$bx;sp=0x1000" 'f+0:-;sp=0x1000' h+0 h+4:ret b+0
	splits '3 -' '2 interrupts' '1 b'
}

@test "a switch may be an ordinary call" {
	trace r+0:call s+0 s+4:ret a+0:call s+0 s+4:ret b+0:call s+0 s+4:ret a+4:call s+0 s+4:ret b+4
	splits '3 -' '3 a' '3 b' '3 a' '1 b'
}

@test "on bare metal, handlers and what they call leave the track, even nested or in a chain" {
	trace m+0:call f+0 i+0:call g+0 j+0:ret g+4:ret i+4:ret j+0:ret f+4:ret m+4
	splits '2 -' '6 interrupts' '2 -'
}

@test "a handler that lies straight after the interrupted instruction is still one" {
	trace m+0:call h+248 i+0:ret h+252 i+0:ret h+254:ret m+4
	splits '2 -' '1 interrupts' '1 -' '1 interrupts' '2 -'
}

@test "one handler may jump to another" {
	trace m+0:jump m+8 j+0:ret m+12 i+0:jump j+0:ret m+16
	splits '2 -' '1 interrupts' '1 -' '2 interrupts' '1 -'
}

@test "a handler may end by jumping back to the idle loop that it interrupted" {
	# Scheduler s runs on into its loop, t.
	local idle=(s+252 t+0 h+0 h+4:jump s+252 t+0 h+0 h+4:jump s+252 t+0 t+4:ret)
	trace r+0:call s+252 t+0 t+4:ret a+0:call "${idle[@]}" b+0:call "${idle[@]}" a+4:call "${idle[@]}" b+4
	sed 's/off=252/off=0/' in >short && mv short in
	quiet 'pcthreads in | pccalls | spanpair -s | aggr -k track,name -c count,total | awk "NR > 1 { print \$1, \$2, \$4, \$5 }" | LC_ALL=C sort | grep -v ^-'
	is 'a a 1 16' 'a s 6 14' 'a t 6 12' 'b b 1 9' 'b s 3 7' 'b t 3 6' 'interrupts h 6 12'
}

@test "a handler may end in a function that it calls, whatever instruction it interrupted" {
	# Handler h calls x, which returns from the exception.
	local tick=(exception h+0:call x+0 x+4:ret)
	trace r+0 "${tick[@]}" a+0:call f+0:jump "${tick[@]}" b+0:call g+0:ret "${tick[@]}" \
		k+0 k+4:ret a+4 "${tick[@]}" "${tick[@]}" b+4:call "${tick[@]}" a+8:call f+0:jump k+0
	splits '1 -' '3 interrupts' '2 a' '3 interrupts' '2 b' '3 interrupts' '3 a' '6 interrupts' \
		'1 b' '3 interrupts' '3 a'
}

@test "such a handler may jump back to the idle loop, for any number of ticks" {
	trace r+0:call t+0 t+4:ret a+0:call t+0 $(repeat 3000 exception h+0:call x+0:jump t+0) t+4:ret a+4
	quiet 'pcthreads in | pccalls | spanpair | aggr -k name -c count,max | grep ^h'
	is 'h insns 3000 2'
}

@test "a handler that interrupts the scheduler's return does not end by jumping back to it" {
	local tick=(exception h+0:jump t+0)
	trace r+0:call t+0 $(repeat 3 "${tick[@]}") t+4:ret a+0:call t+0 t+4:ret "${tick[@]}" t+4:ret b+0
	quiet 'pcthreads in | turns | tail -n 3'
	is '3 a' '3 interrupts' '1 b'
}

@test "the stack pointer shows a switch at a new return, though the running thread expects it too" {
	# Scheduler s starts threads by one return, and resumes them by another.
	trace r+0 exception h+0 h+4:ret 'a+0:call;sp=0x1000' 'f+0:call;sp=0x1000' 's+0:-;sp=0xff0' s+4:ret \
		'b+0:call;sp=0x2000' 'f+0:call;sp=0x2000' 's+0:jump;sp=0x1ff0' u+0:ret \
		'f+4:-;sp=0xff0' f+8:ret 'a+4:-;sp=0x1000'
	splits '1 -' '2 interrupts' '4 a' '4 b' '3 a'
}

@test "a wait in the scheduler's loop is no thread's, though the loop makes a call" {
	# The loop is t+0 to t+8. Ticks come in the first wait, but not in the second.
	local pass=(t+0 t+4:call w+0:ret t+8:jump)
	trace r+0:call "${pass[@]}" t+12:ret a+0:call "${pass[@]}" "${pass[@]}" \
		$(repeat 3 t+0 exception h+0:jump) "${pass[@]}" t+12:ret \
		b+0:call "${pass[@]}" "${pass[@]}" "${pass[@]}" t+12:ret a+4
	splits '6 -' '5 a' '5 (idle)' '1 interrupts' '1 a' '1 interrupts' '1 a' '1 interrupts' \
		'5 a' '5 b' '8 (idle)' '1 b' '1 a'
	gives 'pcthreads in | pccalls | spanpair | aggr -k track,name -c count,total | grep "^b.t"' 'b t insns 1 5'
}

@test "a handler that tail-calls the function that it interrupted is not over" {
	trace m+0:call f+0 h+0 h+4:jump f+0 f+4 f+8:ret f+4 f+8:ret m+4
	splits '2 -' '5 interrupts' '3 -'
}

@test "a thread may end with a tail call that switches" {
	trace r+0:call s+0 s+4:ret a+0:call s+0 s+4:ret b+0:jump s+0 s+4:ret a+4
	splits '3 -' '3 a' '3 b' '1 a'
	trace r+0:call s+0 s+4:ret a+0:call s+0 s+4:ret b+0:call s+0 s+4:ret a+4:call s+0 s+4:ret \
		b+4:jump s+0 s+4:ret a+8:call s+0 s+4:ret b+0
	splits '3 -' '3 a' '3 b' '3 a' '3 b' '3 a' '1 b#2'
}

@test "a switch may be interrupted after it has swapped stacks" {
	local swap=(s+0 s+4 s+8:ret)
	# b leaves for a, but is interrupted. c runs, then b again, and only then the rest of the switch.
	trace r+0:call "${swap[@]}" a+0:call "${swap[@]}" c+0 c+4 h+0 h+4:ret c+8:call "${swap[@]}" \
		b+0:call s+0 s+4 h+0 h+4:ret c+12:call "${swap[@]}" b+4 b+8 h+0 h+4:ret s+8:ret a+4
	splits '4 -' '4 a' '2 c' '2 interrupts' '4 c' '3 b' '2 interrupts' '4 c' '2 b' '3 interrupts' '1 a'
	quiet 'pcthreads in | pccalls'
}

@test "a call may return to a label, as in assembly" {
	trace m+0:call a+252:call f+0:ret b+0:ret m+4
	sed 's/off=252/off=0/' in >short && mv short in
	gives 'pccalls in | cut -f 1,2,11,13 | grep stop' '3 stop f -' '4 stop b -' '4 stop a -' '5 stop m unfinished=1'
}

@test "longjmp, and an ecall that is not in the trace, are no switch" {
	trace m+0:call f+0:call l+0:ret m+40 m+44 i+0:ret m+52
	splits '5 -' '1 interrupts' '1 -'
}

@test "an exception mark shows a handler, and goes on its track" {
	trace m+0:jump exception v+8:ret m+40
	gives 'pcthreads in | grep -v sched= | cut -f 9,11' '- m' 'interrupts exception' 'interrupts v' '- m'
}

@test "a fault's handler may return into the block that QEMU logged whole" {
	trace m+0:call f+0 f+4 f+8 f+12 exception h+0:ret f+8 f+12 f+16:ret m+4
	splits '5 -' '1 interrupts' '4 -'
}

@test "after a reset the boot code has its track back, and the threads are new" {
	trace "${boot[@]}" a+4:call f+0 "${boot[@]}"
	splits '2 -' '2 interrupts' '3 a' '2 -' '2 interrupts' '1 a#2'
}

@test "a thread that waited before a reset does not resume after it" {
	trace "${boot[@]}" a+4 h+0 h+4:ret b+0 b+4 h+0 h+4:ret a+8 a+12 h+0 h+4:ret b+8 b+12 \
		"${boot[@]}" a+4 h+0 h+4:ret a+16 a+20
	warns 'pcthreads in | turns | tail -n 3' 'never seen to start'
	is '2 a#2' '2 interrupts' '2 a?'
}

@test "Thumb-1's bl within a function is a branch, and leaves nothing to return from" {
	# More turns of the loop than the frames that a longjmp is allowed to skip.
	trace "${boot[@]}" a+4:call f+0 $(repeat 5000 f+4 f+8:call) f+4:jump f+12:ret a+8
	splits '2 -' '2 interrupts' '10006 a'
}

@test "a boot ROM with no symbols is no thread, and no start in mid-run" {
	trace z+0 z+4:ret "${boot[@]}"
	sed '1,2s/off=[0-9]*/rom=1/' in >rom && mv rom in
	splits '4 -' '2 interrupts' '1 a'
}

@test "a gap ends a handler, and warns" {
	trace "${boot[@]}" a+4 h+0 gap f+8:ret a+40
	warns 'pcthreads in | turns' gap
	is '2 -' '2 interrupts' '2 a' '1 interrupts' '2 a'
	warns 'pcthreads in | pccalls | spanpair | grep span | cut -f 1,11,13 | grep ^6' '1 gap'
	is '6 h unfinished=1'
}

@test "a trace that begins in mid-run says so, and marks threads that it did not see start" {
	trace f+8:jump f+16 h+0 h+4:ret g+40 g+44
	warns 'pcthreads in | turns' 'mid-run' 'ending in ?'
	is '2 -' '2 interrupts' '2 g?'
	trace f+0 f+4:ret m+40
	warns 'pcthreads in' 'mid-run'
}

# The tracks of the scheduler's trace from row $1 on, each beside the one it has in the whole trace.
cut_at() {
	[ -f whole ] || { named >rows && pcthreads rows 2>/dev/null | grep sample | cut -f 9 >whole; }
	tail -n "+$1" rows | pcthreads >tracks 2>err
	grep sample tracks | cut -f 9 | paste - <(tail -n "+$1" whole) | sort -u >pairs
}

@test "a trace that is cut in mid-run splits as the whole one does, though threads are unseen" {
	for row in 500 1000 2000 3000 6000 9000; do
		cut_at $row
		agree 'tail -n +$row whole | sort -u' 'cut -f 2 pairs | sort'
		agree 'cut -f 1 pairs' 'cut -f 1 pairs | uniq'
	done
}

@test "a tie is a guess even if it was between hypotheses that won only later" {
	for row in 5000 5500; do
		cut_at $row
		[ -n "$(cut -f 2 pairs | sort | uniq -d)" ] || fail 'this cut no longer mixes threads up'
		has tracks guess=1
	done
}

@test "a return that no thread explains is counted" {
	trace m+0:call f+0:ret g+40
	warns 'pcthreads in' 'no known thread' '(1 time)'
}

@test "over three such returns are an error that says what to do, and blames only wrong symbols" {
	local strays=(f+0:ret g+40:ret k+40:ret g+60:ret k+60)
	trace m+0:call "${strays[@]::4}"
	warns 'pcthreads in' '(3 times)'
	trace m+0:call "${strays[@]}"
	fails 'pcthreads in' '4 returns' nochain,int && lacks err symbols
	trace m+0 exception h+0:ret m+4:call "${strays[@]}"
	fails 'pcthreads in' 'add cpu' && lacks err symbols
	trace m+0 exception h+0:ret 'm+4:call;sp=0x100' "${strays[@]}"
	fails 'pcthreads in' 'leave pcthreads out' && lacks err symbols
	trace m+0:call e+8:call "${strays[@]}"
	fails 'pcthreads in' "this build's symbols"
	trace m+0 gap m+8:call "${strays[@]}"
	warns 'pcthreads in' gap
}

@test "CPUs and runs are split apart, and a CPU's name goes before its threads'" {
	trace "${boot[@]}"
	awk -F '\t' -v OFS='\t' '{ $9 = "cpu0"; print; $9 = "cpu1"; print }' in >two
	awk -F '\t' -v OFS='\t' '{ $8 = 2 } 1' in >>two
	gives 'pcthreads two | grep sample | cut -f 8,9 | sort -u' '1 cpu0' '1 cpu0/a' '1 cpu0/interrupts' \
		'1 cpu1' '1 cpu1/a' '1 cpu1/interrupts' '2 -' '2 a' '2 interrupts'
}

@test "what cannot be split is an error that says what to do, and loses no row" {
	trace m+0 f+0 m+4
	fails 'pcthreads in | turns; pcthreads in >/dev/null' 'no flow' && is '3 -'
	fails 'retracedec "$data/rtos.bin" | pcthreads' symjoin
	fails 'named | pcthreads | pcthreads' 'already split'
	kind=sample unit=insns addr=0x10 span 0 1 f - 'src=1' >in
	fails 'pcthreads in' 'use symjoin'
}
