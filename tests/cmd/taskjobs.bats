# shellcheck disable=SC2016,SC2154
load ../helpers/common

# steps 'TIME WHAT [NAME [ATTRS]]'...: a CPU's rows, in the file "in". WHAT is run, idle, irq, iret,
# gap or end, or the module of a mark. "TIME call NAME OBJECT" is an api mark on that object.
steps() {
	printf '%s\n' "$@" | awk '
	function row(kind, module, name, attrs) {
		printf "%s\t%s\t-\t-\t-\tns\t-\t1\tcpu0\t%s\t%s\t-\t%s\n", $1, kind, module, name, attrs
	}
	function leave(attrs) { if (on) row("stop", on, who, attrs); on = "" }
	{ attrs = NF > 3 ? $4 : "-" }
	$2 == "run" { leave("-"); row("start", on = "task", who = $3, attrs); next }
	$2 == "idle" { leave("-"); row("start", on = "idle", who = "(idle)", "-"); next }
	$2 == "irq" || $2 == "iret" { row($2 == "irq" ? "start" : "stop", "isr", "tick", "-"); next }
	$2 == "end" { leave("unfinished=1"); next }
	$2 == "call" { row("mark", "arg", $3, "id=0x10" $4); row("mark", "api", $3, "-"); next }
	$2 == "gap" { row("mark", "trace", "gap", "-"); next }
	{ row("mark", $2, $3, attrs) }' >in
}

# finds OPTIONS ROW...: the time, value, self, name and attrs of the rows on track a.
finds() {
	quiet "taskjobs $1 in | awk '\$9 == \"a\" { print \$1, \$3, \$4, \$11, \$13 }'"
	is "${@:2}"
}

# The task a sleeps twice, and in its second job waits for a lock that b holds.
locking() {
	steps '10 ready a' '12 run a' '20 api sleep' '21 blocked a' '21 idle' \
		'100 ready a' '103 run a' '104 api sleep:end' '110 api take' '111 blocked a' '111 run b' \
		'120 irq' '125 iret' '140 ready a' '141 run a' '142 api take:end' '150 api sleep' \
		'152 blocked a' '152 idle' '300 ready a' '301 run a' '302 api sleep:end' '310 api sleep' \
		'310 blocked a' '310 idle' '400 end'
}

@test "the sample's response times are those that its generator adds up" {
	sysviewdec "$data/inversion.SVDat" >in
	# 5 us to switch, then the work. The late logger also waits for control, comms and two ticks.
	gives 'taskjobs in | aggr -k name -c count,self,min,max | sed 1d' \
		'comms ns 10 20000000 2005000 2005000' 'control ns 10 4000000 405000 2935000' \
		'logger ns 10 10500000 1055000 3490000'
	gives 'taskjobs -w in | evgrep track=control job=7 | cut -f 3,10,11 | sort -n' \
		'5000 isr SysTick' '20000 os (scheduler)' '400000 job (running)' '510000 task logger' \
		'2000000 task comms'
	agree 'taskjobs in | aggr -k track,job -c total' 'taskjobs -w in | aggr -k track,job -c total'
}

@test "a wait for a lock stays inside the job" {
	locking
	finds '' '10 11 9 a job=1;latency=2;turns=1' '100 52 19 a job=2;latency=3;turns=2;waker=b' \
		'300 10 9 a job=3;latency=1;turns=1'
}

@test "the waker is whoever ended the longest wait, even if it took the lock again meanwhile" {
	steps '0 ready a' '0 run a' '1 api mutex_lock' '1 run b' '21 ready a' '21 run a' '22 run b' \
		'42 ready a' '42 run a' '43 run c' '73 ready a' '73 run a' '74 api mutex_lock:end' '80 idle'
	finds '' '0 80 10 a job=1;latency=0;turns=4;waker=b' # 20 + 20, against 30
}

@test "-L gives the latency, and -w who ran, known or not" {
	locking
	finds -L '10 2 2 a job=1' '100 3 3 a job=2' '300 1 1 a job=3'
	finds -Lw '10 2 2 (unknown) job=1' '100 3 3 (idle) job=2' '300 1 1 (idle) job=3'
	gives 'taskjobs -w in | evgrep track=a job=2 | cut -f 3,11' '19 (running)' '3 (idle)' '25 b' '5 tick'
	gives 'taskjobs -L in | cut -f 10 | uniq' latency
}

@test "-E names the call that ends jobs" {
	locking
	gives 'taskjobs -E take in | evgrep name=a | cut -f 1,3 | head -n 1' '10 101'
	fails 'taskjobs -E nothing in' 'no task makes such a call'
	fails 'taskjobs -E "(" in' -E
}

@test "a lock that is waited for more often than the sleep does not end jobs" {
	for lock in take mutex_lock; do
		[ $lock = take ] && woken=200 || woken=23
		steps '0 ready a' '0 run a' "1 api $lock" '1 blocked a' '1 idle' '5 ready a' '5 run a' \
			'20 api sleep' '20 blocked a' '20 idle' "$woken ready a" "$woken run a" \
			"201 api $lock" '201 blocked a' '201 idle' '205 ready a' '205 run a' \
			'220 api sleep' '220 blocked a' '220 idle'
		gives 'taskjobs in | cut -f 1,3' '0 20' "$woken $((220 - woken))"
	done
}

@test "many short waits for I/O do not end jobs, nor do a few long ones for a lock" {
	rows=()
	for t in 100 200 300; do
		rows+=("$t ready a" "$t run a")
		for io in 1 2 3 4; do
			rows+=("$((t + 5 * io)) api io" "$((t + 5 * io)) idle" "$((t + 5 * io + 2)) ready a"
				"$((t + 5 * io + 2)) run a" "$((t + 5 * io + 2)) api io:end")
		done
		rows+=("$((t + 30)) api sleep" "$((t + 30)) idle")
	done
	steps "${rows[@]}" '400 ready a' '400 run a' '400 api sleep:end' '400 api sleep' '400 idle'
	gives 'taskjobs in | cut -f 1,3' '100 30' '200 30' '300 30' '400 0'
	rows=() t=0
	for held in 0 0 0 0 0 0 500 500 500; do
		rows+=("$t ready a" "$t run a" "$t api sleep:end" "$t call take M")
		[ $held = 0 ] || rows+=("$t idle" "$((t += held)) ready a" "$t run a")
		rows+=("$t api take:end" "$t call give M" "$t api give:end" "$((t += 1)) api sleep" "$t idle")
		t=$((t + 9))
	done
	steps "${rows[@]}"
	gives 'taskjobs in | aggr -k name -c count,min,max | sed 1d' 'a ns 9 1 501'
}

@test "with no calls every wait ends a job, and a ready mark for a ready task is ignored" {
	steps '0 prio a prio=1' '0 prio b prio=2' '1 ready a' '2 ready a' '3 run a' '4 ready a' \
		'5 run b' '6 ready a' '7 run a' '9 idle' '20 ready a' '21 run a' '25 idle'
	finds '' '1 8 4 a job=1;latency=2;turns=2' '20 5 4 a job=2;latency=1;turns=1'
	mv in greater
	sed 's/prio=1/prio=3;lowfirst=1/; s/prio=2/prio=-1;lowfirst=1/' greater >in
	agree 'taskjobs in' 'taskjobs greater'
	sed 's/prio=2/prio=0/' greater >in # b could run only because a waited
	gives 'taskjobs in | evgrep name=a | cut -f 1,3' '1 4' '6 3' '20 5'
}

@test "a call that does not wait is an overrun, with or without its return" {
	steps '0 ready a' '1 run a' '10 api sleep' '11 api sleep:end' '30 api sleep' '31 blocked a' \
		'31 idle' '50 ready a' '50 run a' '51 api sleep:end' '60 api sleep' '60 blocked a' '60 idle'
	for _ in with without; do
		finds '' '0 10 9 a job=1;latency=1;turns=1' \
			'10 21 21 a job=2;latency=0;turns=1;overrun=1' '50 10 10 a job=3;latency=0;turns=1'
		grep -v :end in >bare
		mv bare in
	done
}

@test "a sleep with no blocked mark and no idle time ends its job" {
	steps '0 ready a' '0 run a' '5 event k_sleep_enter' '6 run b' '50 ready a' '51 run a' \
		'52 event k_sleep_exit' '58 event k_sleep_enter' '59 run b' '900 end'
	finds '' '0 6 6 a job=1;latency=0;turns=1' '50 9 8 a job=2;latency=1;turns=1'
}

@test "a wait that is not logged ends jobs, even after a yield, as in Zephyr's work queue" {
	steps '0 ready a' '0 run a' '1 api lock' '1 api lock:end' '2 api unlock' '2 api unlock:end' \
		'5 api yield' '6 idle' '50 ready a' '50 run a' '51 api lock' '51 api lock:end' '58 api yield' '59 idle'
	gives 'taskjobs in | cut -f 1,3' '0 6' '50 9'
}

@test "one call on two objects is two calls" {
	steps '0 ready a' '0 run a' '5 event take_enter id=1' '6 blocked a' '6 idle' '50 ready a' \
		'50 run a' '51 event take_exit id=1' '52 event take_enter id=2' '53 event take_exit id=2' \
		'58 event take_enter id=1' '59 blocked a' '59 idle'
	gives 'taskjobs in | cut -f 1,3' '0 6' '50 9'
}

@test "an argument is an object only if other calls get it too" {
	steps '0 ready a' '0 run a' '5 arg take id=0x100' '5 api take' '6 blocked a' '6 idle' \
		'49 arg give id=0x100' '49 api give' '50 ready a' '50 run a' '52 arg take id=0x200' \
		'52 api take' '55 arg give id=0x200' '55 api give' '58 arg take id=0x100' '58 api take' \
		'59 blocked a' '59 idle'
	gives 'taskjobs in | cut -f 1,3' '0 6' '50 9'
	steps '0 ready a' '0 run a' '5 arg delay id=0x2' '5 api delay' '6 blocked a' '6 idle' \
		'50 ready a' '50 run a' '58 arg delay id=0x1' '58 api delay' '59 blocked a' '59 idle' \
		'70 ready a' '70 run a' '71 arg delay id=0x2' '71 api delay' '72 blocked a' '72 idle'
	gives 'taskjobs in | cut -f 1,3' '0 6' '50 9' '70 2'
}

# As FreeRTOS 10 records it: no returns, and a take is logged when its wait is over. An interrupt
# gives S to start each job of a, which takes the lock M twice. In job 3, b holds M the second time.
late() {
	steps '0 ready a' '0 run a' '2 idle' \
		'100 irq' '100 call post S' '100 ready a' '101 iret' '101 run a' '102 call take S' \
		'104 call take M' '106 call give M' '108 call take M' '110 call give M' '112 run b' \
		'190 call take M' '200 irq' '200 call post S' '200 ready a' '201 iret' '203 run a' \
		'204 call take S' '205 call take N' '206 call give N' '208 run b' '230 call give M' \
		'231 ready a' '232 run a' '233 call take M' '235 call give M' '240 idle' "$@"
	awk -F '\t' -v 'OFS=\t' 'NR == 1 { row = $0; $10 = "prio"; $13 = "prio=2"; print
		$11 = "b"; $13 = "prio=1"; print; $0 = row } 1' in >ranked
	mv ranked in
}

@test "with no returns, a wait is named by the call after it, so locks split no job" {
	late '300 irq' '300 call post S' '300 ready a' '301 iret' '301 run a' '302 call take S' '309 idle' '400 end'
	finds '' '0 2 2 a job=1;latency=0;turns=1' '100 12 11 a job=2;latency=1;turns=1' \
		'200 40 13 a job=3;latency=3;turns=2;waker=b' \
		'#@300 - - a job=4;latency=1;turns=1;unfinished=1;open=100;open_self=8'
	finds -L '0 0 0 a job=1' '100 1 1 a job=2' '200 3 3 a job=3' '300 1 1 a job=4'
	gives 'taskjobs -w in | evgrep track=a job=3 | cut -f 3,11' '13 (running)' '26 b' '1 tick'
	agree 'taskjobs in' 'taskjobs -E take in'
}

@test "with no returns, a job ends at a wait like those before, even if the task never runs again" {
	late '300 ready a' '900 end'
	gives 'taskjobs in | aggr -k name -c count,self,open | grep ^a' 'a ns 3 26 600'
	late '900 end'
	gives 'taskjobs in | aggr -k name -c count,max | grep ^a' 'a ns 3 40'
}

@test "with no returns, a timeout ends a job, and a receive that did not wait is an overrun" {
	late '300 ready a' '300 run a' '301 call take S' '305 irq' '305 call post S' '306 iret' \
		'320 call take S' '325 call take M' '326 call give M' '330 idle'
	gives 'taskjobs in | evgrep name=a "time>=200" | cut -f 1,3,13' \
		'200 40 job=3;latency=3;turns=2;waker=b' '300 20 job=4;latency=0;turns=1' \
		'320 10 job=5;latency=0;turns=1;overrun=1'
}

@test "with no returns, a delay ends jobs whatever call follows it" {
	steps '0 ready a' '0 run a' '5 api api35' '5 blocked a' '5 idle' '100 ready a' '100 run a' \
		'102 idle' '120 irq' '120 call post Q' '120 ready a' '121 iret' '121 run a' '122 call take Q' \
		'125 api api35' '125 blocked a' '125 idle' '200 ready a' '200 run a' '201 call take Q' \
		'207 api api35' '207 blocked a' '207 idle'
	gives 'taskjobs in | cut -f 1,3' '0 5' '100 25' '200 7'
}

@test "with no returns, a flag of 1 and a delay of 1 are not one object" {
	rows=()
	for t in 100 200 300; do
		rows+=("$t ready a" "$t run a" "$t arg api66 id=0x1" "$t api api66" "$((t + 5)) arg api35 id=0x1"
			"$((t + 5)) api api35" "$((t + 5)) idle" "$((t + 15)) ready a" "$((t + 15)) run a" "$((t + 20)) idle")
	done
	steps "${rows[@]}"
	gives 'taskjobs in | cut -f 1,3' '100 20' '200 20' '300 20'
}

@test "with no returns, a recorder that logs each call before its wait is read so too" {
	rows=('0 ready a' '0 run a' '1 call pend S' '1 idle')
	for t in 100 200 300; do
		rows+=("$t irq" "$t call post S" "$t ready a" "$t iret" "$t run a")
		[ $t = 200 ] || rows+=("$((t + 2)) call pend M" "$((t + 3)) call post M")
		[ $t != 300 ] || rows+=('304 call pend S' '305 call pend M' '306 call post M')
		rows+=("$((t + 9)) call pend S" "$((t + 9)) blocked a" "$((t + 9)) idle")
	done
	steps "${rows[@]}"
	gives 'taskjobs in | cut -f 1,3' '0 1' '100 9' '200 9' '300 4' '304 5'
}

@test "a blocked mark for a preempted task that just runs on is no wait" {
	steps '0 ready a' '0 run a' '5 ready b' '5 run b' '6 blocked a' '7 blocked b' '7 run a' '20 idle'
	finds '' '0 20 18 a job=1;latency=0;turns=2'
}

@test "with no arguments, a lock may be the call that ends jobs, so no job is counted or passes" {
	steps '0 ready a' '0 run a' '1 api take' '2 blocked a' '2 idle' '100 ready a' '100 run a' \
		'101 api take:end' '110 api take' '111 api take:end' '119 api give' '120 api give:end' \
		'121 api take' '122 blocked a' '122 idle'
	echo 'name=a max<=15ns' >limits # the job took 22, in parts of 10 and 12
	exits 0 'taskjobs in >jobs'
	has err 'a: no job is counted' -E
	lacks jobs span
	exits 1 'aggr jobs | budget limits'
	gives 'taskjobs -E take in | cut -f 3' 2 10 12
}

@test "a task that is woken before it has left the CPU starts a job there" {
	steps '0 ready a' '0 run a' '5 blocked a' '7 ready a' '9 blocked a' '10 idle'
	finds '' '0 7 7 a job=1;latency=0;turns=1' '7 3 3 a job=2;latency=0;turns=1'
}

@test "a starved task breaks its limit, and is not counted" {
	steps '0 ready a' '0 run a' '5 blocked a' '5 run b' '100 ready a' '900 end'
	finds '' '0 5 5 a job=1;latency=0;turns=1' \
		'#@100 - - a job=2;turns=0;unfinished=1;open=800;open_self=0'
	finds -w '0 5 5 (running) job=1' '#@100 - - b job=2;unfinished=1;open=800;open_self=800'
	for option in '' -L; do
		echo 'name=a max<=799ns' >limits
		exits 1 "taskjobs $option in | aggr | budget limits"
		printf '%s\n' 'name=a max<=800ns' 'name=a count<=1' >limits
		exits 0 "taskjobs $option in | aggr | budget limits"
	done
}

@test "a task that never gets its lock has an open job" {
	locking
	awk '$1 < 140 || $1 == 400' in | sed '$s/idle.(idle)/task	b/' >stuck
	gives 'taskjobs stuck | aggr -k name -c count,open | grep ^a' 'a ns 1 300'
}

@test "a gap cuts a job at the row before, and the rest of it is open too" {
	steps '10 ready a' '11 run a' '20 end' '500 gap' '510 run a' '540 blocked a' '540 idle' \
		'600 ready a' '601 run a' '605 idle'
	finds '' '#@10 - - a job=1;latency=1;turns=1;unfinished=1;open=10;open_self=9' \
		'#@510 - - a turns=1;unfinished=1;open=30;open_self=30' '600 5 4 a job=2;latency=1;turns=1'
}

@test "the idle task, which is made ready and never runs by name, has no job" {
	steps '0 ready task0x98' '0 ready IDLE' '1 ready a' '2 run a' '3 idle' '900 end'
	gives 'taskjobs in | cut -f 11' a
}

@test "tasks of one name have their own tracks, and runs are apart" {
	steps '0 ready a id=0x1' '1 ready a id=0x2' '2 run a id=0x1' '5 run a id=0x2' '9 idle'
	awk -v 'OFS=\t' '{ $8 = 2 } 1' in >second
	gives 'taskjobs in second | cut -f 3,8,9,11' '5 1 a a' '8 1 a#2 a' '5 2 a a' '8 2 a#2 a'
}

@test "input that has no jobs to find is an error that names the cause" {
	locking
	fails 'grep -v ready in | taskjobs' 'run 1 has no ready marks'
	fails 'grep ready in | taskjobs' 'no task that runs'
	fails 'taskjobs </dev/null' 'no ready marks'
	fails 'spanpair in | taskjobs' 'spans, not' 'no spanpair'
	fails 'retracedec "$data/trace.bin" | taskjobs' 'samples, not'
	fails 'cat in in | taskjobs' time
	fails 'sed s/cpu0/cpu1/ in | cat in - | taskjobs' 'several cores, cpu0 and cpu1'
	lacks out job=
}

@test "a long run goes through a temporary file" {
	awk 'BEGIN { for (i = 0; i < 80000; i++) printf "%d ready a\n%d run a\n%d idle\n", 9 * i, 9 * i + 1, 9 * i + 4 }' >long
	steps "$(cat long)"
	gives 'taskjobs in | aggr -c count,min,max | sed 1d' 'job a ns 80000 4 4'
	fails 'TMPDIR=$PWD/none taskjobs in' 'temporary file'
}

@test "the asides that are for taskjobs change nothing that other programs give" {
	for decode in 'sysviewdec "$data/inversion.SVDat"' 'ctfdec "$data/zephyr/channel0_0"'; do
		exits 0 "$decode"
		mv out all
		has all '#@'
		grep -v '^#@' all >bare
		for rest in spanpair spanlaps 'evgrep kind=mark | aggr -c count' 'evgrep kind=mark | spanlaps'; do
			agree "<all $rest" "<bare $rest"
		done
	done
}
