# Idle time, and runs that hung, crashed, were cut short or were stopped after a fixed time.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

# one FILE 'NAME COUNT TOTAL SELF MAX UNFINISHED OPEN' ...: a table as from aggr.
one() { tsv 'name count total self max unfinished open' "${@:2}" | with_unit >"$1"; }

# five FILE 'NAME MEASURE RUNS MEAN SD MIN CALLS LONGEST OPEN OPENCALLS' ...: as from avgruns.
five() { tsv 'name measure runs mean sd min calls longest open opencalls' "${@:2}" | with_unit >"$1"; }

with_unit() { awk -v OFS='\t' -v unit="${unit:-ns}" '{ $1 = $1 OFS (NR > 1 ? unit : "unit") } 1'; }

# fails_for REASON [OPTION ...]: in every report.
fails_for() {
	for style in text md junit; do
		exits 1 "rundiff ${*:2} -o $style old new"
		tr -s '\n ' '  ' <out >joined
		has joined "$1"
	done
	lacks out 'failures="0"'
	exits 1 "rundiff ${*:2} old new" "$1"
}

@test "idle time never fails, and neither it nor a marker is in (all)" {
	{ span 0 500 work && span 500 500 '(idle)' && module=marker span 0 1000 frame; } | aggr >old
	{ span 0 250 work && span 250 750 '(idle)' && module=marker span 0 1000 frame; } | aggr >new
	quiet 'rundiff -s old new'
	gives 'rundiff old new | sed 1d | cut -f 2,4,5,9' 'frame 1000 1000 same' '(all) 500 250 faster' \
		'work 500 250 faster' '(idle) 500 750 idle'
}

@test "idle time alone is nothing to pass on, but bytes are never idle" {
	one old 'IDLE 1 100 100 100 0 -' '(thread) 1 50 50 50 0 -' 'work 1 9 9 9 0 -'
	one new 'IDLE 1 900 900 900 0 -' '(thread) 1 50 50 50 0 -'
	fails 'rundiff old new' 'but idle time'
	fails 'rundiff new new' 'but idle time'
	unit=bytes one old 'idle 1 100 100 100 0 -'
	unit=bytes one new 'idle 1 900 900 900 0 -'
	exits 1 'rundiff old new' 'larger: idle'
}

@test "a stored (all) is skipped only in a unit where it has idle time in it" {
	header='name unit measure runs mean sd'
	tsv "$header" '(all) ns total 1 100 -' 'f ns total 1 50 -' 'idle ns total 1 50 -' \
		'(all) insns total 1 7 -' 'f insns total 1 7 -' >old
	tsv "$header" '(all) ns total 1 200 -' 'f ns total 1 50 -' 'idle ns total 1 150 -' \
		'(all) insns total 1 7 -' 'f insns total 1 7 -' >new
	warns 'rundiff old new' '(all) is not compared'
	gives 'rundiff old new | grep all | cut -f 2' insns
}

@test "a key that never finished its first call is hung, even under another name" {
	one old 'rx 1 10 10 10 0 -' 'tx 1 50 50 50 0 -'
	one new 'rx 1 10 10 10 0 -' 'tx 0 0 0 0 0 0'
	fails_for 'that run finished none'
	one new 'rx 1 10 10 10 0 -' 'tx.isra.0 0 0 0 7 0 7'
	exits 1 'rundiff old new' 'hung: tx'
	one old 'tx 1 50 50 50 0 -' && one new 'tx 0 0 0 7 0 7'
	exits 1 'rundiff -b max old new' 'hung: tx'
}

@test "a log that ends in a watchdog reset fails, through aggr or avgruns" {
	printf '%s\n' '[1.000] START fft' '[1.010] STOP fft' '[2.000] START tx' | tee good >bad
	echo '[2.050] STOP tx' >>good && echo '[62.000] watchdog: reset' >>bad
	for table in aggr avgruns 'avgruns -b self' 'avgruns -b p50'; do
		logdec -B 'START (.*)' -E 'STOP (.*)' good | spanpair | $table >old 2>/dev/null
		logdec -B 'START (.*)' -E 'STOP (.*)' bad | spanpair | $table >new 2>/dev/null
		fails_for 'ran for 60.0 s; no old call took over 50.0 ms'
		lacks err 'renew the baseline'
	done
}

@test "a trap that cuts the first function fails, through aggr or avgruns" {
	{ span 0 990 init && self=10 span 0 1000 main - unfinished=1; } >good
	{ span 0 10 init - unfinished=1 && self=10 span 0 20 main - unfinished=1; } >bad
	for table in 'aggr -c count,total,self,unfinished' avgruns; do
		$table good >old 2>/dev/null && $table bad >new 2>/dev/null
		fails_for 'that run finished none'
		quiet 'rundiff -s old old'
	done
}

@test "an open call is hung if it is over twice the longest, and calls are missing" {
	one old 'f 100 1000 1000 10 0 -'
	one new 'f 99 990 990 21 0 21' && fails_for 'ran for 21 ns; no old call took over 10 ns'
	one new 'f 99 990 990 20 0 20' && quiet 'rundiff -s old new'
	one new 'f 100 1000 1000 900 0 900' && quiet 'rundiff -s old new'
}

@test "a run that broke off in a call is hung, be the call open or cut" {
	one old 'f 100 1000 1000 10 0 -'
	one new 'f 50 500 500 10 0 3' && fails_for 'far less work'
	one new 'f 50 493 493 10 1 -' && fails_for 'far less work'
	one new 'f 95 950 950 10 0 3' && quiet 'rundiff -s old new'
}

@test "one hung run in five fails" {
	five old '(all) total 5 1000 5 995 100 - - -' 'f total 5 1000 5 995 100 10 - -'
	five new '(all) total 5 900 220 500 100 - 3 50' 'f total 5 900 220 500 100 10 3 50'
	fails_for 'far less work'
	five new '(all) total 5 998 6 990 100 - 3 99' 'f total 5 998 6 990 100 10 3 99'
	quiet 'rundiff -s old new'
}

@test "a key with only cut calls is hung if it had a whole one, but an entry function is not" {
	one old 'main 1 1000 10 1000 1 -' 'init 1 990 990 990 0 -'
	one new 'main 1 20 10 20 1 -' 'init 1 10 10 10 1 -'
	fails_for 'that run finished none'
	gives 'rundiff old new | grep hung | cut -f 1' init
	one new 'main 1 500 10 500 1 -' 'init 1 490 490 490 0 -'
	quiet 'rundiff -s old new'
	cut -f 1-6 old >stored && quiet 'rundiff -s stored new'
	five old 'main total 5 1000 0 1000 1 1000 1000 0' 'init total 5 990 0 990 1 990 - -'
	five new 'main total 5 20 0 20 1 20 20 0' 'init total 5 10 0 10 1 10 10 0'
	gives 'rundiff old new | grep hung | cut -f 1' init
}

@test "a crash between blocks fails if a key is gone, under total or self" {
	one old 'rx 5 100 100 20 0 -' 'tx 5 500 500 100 0 -' && one new 'rx 5 100 100 20 0 -'
	fails_for 'part of the work is gone'
	fails_for 'part of the work is gone' -b self
	five old '(all) self 5 600 1 599 10 - - -' 'rx self 5 100 1 99 5 20 - -' 'tx self 5 500 1 499 5 100 - -'
	five new '(all) self 5 100 1 99 5 - - -' 'rx self 5 100 1 99 5 20 - -'
	fails_for 'part of the work is gone'
}

@test "a crash between blocks fails if nearly all keys lost calls" {
	one old 'boot 1 30 30 30 0 -' 'rx 10 200 200 20 0 -' 'tx 10 500 500 50 0 -'
	one new 'boot 1 30 30 30 0 -' 'rx 6 120 120 20 0 -' 'tx 5 250 250 50 0 -'
	fails_for 'nearly all keys lost calls'
	fails_for 'nearly all keys lost calls' -b self
}

@test "beside inlined code, a run fails if nearly all keys lost calls, but not if a few did" {
	rest=('rx 10 200 200 20 0 -' 'tx 10 200 200 20 0 -' 'crc 10 200 200 20 0 -')
	one old 'mix 0 900 900 - 0 -' 'len 90 900 900 10 0 -' "${rest[@]}"
	one new 'mix 0 100 100 - 0 -' "${rest[@]}"
	warns 'rundiff -b self old new' 'may have ended early'
	one new 'mix 0 90 90 - 0 -' 'len 9 90 90 10 0 -' 'rx 1 20 20 20 0 -' 'tx 1 20 20 20 0 -' 'crc 1 20 20 20 0 -'
	fails_for 'nearly all keys lost calls' -b self
}

@test "a run that ended in a fault is hung and breaks a budget, unless the handler returned" {
	trace() {
		export unit=insns
		point 0 start work && point 50 stop work
		module=exception point 60 mark illegal_instruction
		point 60 start handler && point 62 stop handler "$1"
	}
	echo 'name=work max<=50' >limits
	quiet 'trace - | spanpair | aggr >old && budget limits old'
	warns 'trace unfinished=1 | spanpair | aggr >new' 'the handler of illegal_instruction never returned'
	fails_for 'the firmware trapped'
	exits 1 'budget limits new' 'the firmware trapped'
	exits 0 'rundiff new new'
}

@test "a saving passes: in a caller, in one key's calls, or as more idle time" {
	one old 'main 1 710 10 710 0 -' 'rx 10 200 200 20 0 -' 'tx 10 500 500 50 0 -'
	one new 'main 1 210 10 210 0 -' 'rx 10 200 200 20 0 -'
	warns 'rundiff old new' 'may have ended early'
	warns 'rundiff -b self old new' 'may have ended early'
	one old 'rx 10 200 200 20 0 -' 'tx 10 500 500 50 0 -' 'idle 10 300 300 30 0 -'
	one new 'rx 10 200 200 20 0 -' 'tx 5 250 250 50 0 -' 'idle 10 300 300 30 0 -'
	warns 'rundiff old new' 'may have ended early'
	one new 'rx 5 100 100 20 0 -' 'tx 5 250 250 50 0 -' 'idle 5 650 650 130 0 -'
	warns 'rundiff old new' 'may have ended early'
}

@test "a main that returns early fails if several keys are gone and several lost calls" {
	last=('move 1 100 100 100 0 -' 'list 1 100 100 100 0 -' 'drop 1 100 100 100 0 -')
	one old 'main 1 1000 100 1000 0 -' 'rx 10 200 200 20 0 -' 'tx 10 200 200 20 0 -' 'crc 10 200 200 20 0 -' "${last[@]}"
	one new 'main 1 350 50 350 0 -' 'rx 5 100 100 20 0 -' 'tx 5 100 100 20 0 -' 'crc 5 100 100 20 0 -'
	fails_for 'part of the work is gone'
	# The three were inlined in main.
	one new 'main 1 700 100 700 0 -' 'rx 10 200 200 20 0 -' 'tx 10 200 200 20 0 -' 'crc 10 200 200 20 0 -'
	exits 0 'rundiff old new'
	# The same fall is a saving if it is in calls below main.
	echo 'step ns 2 900 0 450 0 -' | tr ' ' '\t' >>old
	one new 'main 1 400 100 400 0 -' 'step 2 300 0 150 0 -' 'rx 5 100 100 20 0 -' 'tx 5 100 100 20 0 -' 'crc 5 100 100 20 0 -'
	exits 0 'rundiff old new'
}

@test "a key may be gone if cheaper calls explain a quarter of the fall" {
	one old 'rx 10 600 600 60 0 -' 'tx 10 1000 1000 100 0 -'
	one new 'tx 10 800 800 80 0 -' # 200 of 800
	warns 'rundiff old new' 'may have ended early'
	one new 'tx 10 810 810 81 0 -' # 190 of 790
	exits 1 'rundiff old new' 'ended early'
}

@test "-s fails half a run on plain aggr tables" {
	{ span 0 100 f && span 100 100 f; } | aggr >old
	span 0 100 f | aggr >new
	fails_for 'may have ended early' -s
}

@test "fewer instructions or samples are not fewer calls" {
	tsv 'name unit count total self' 'f insns 1000 1000 1000' 'g insns 1000 1000 1000' >old
	tsv 'name unit count total self' 'f insns 800 800 800' 'g insns 800 800 800' >new
	quiet 'rundiff -s old new'
	tsv 'name unit count total self calls' 'f cycles 1000 3000 3000 -' 'g cycles 1000 3000 3000 -' >old
	tsv 'name unit count total self calls' 'f cycles 800 2400 2400 -' 'g cycles 800 2400 2400 -' >new
	quiet 'rundiff -s old new'
}

@test "a job is not hung while it has taken no longer than before" {
	export module=job
	{ span 0 10 fast && span 0 500 rare; } | aggr >old
	for open in 500 501; do
		{ span 0 10 fast && printf '#@' && point 0 mark rare "unfinished=1;open=$open"; } | aggr >$open
	done
	exits 0 'rundiff -b max old 500'
	exits 1 'rundiff -b max old 501' 'hung: job rare'
}

@test "a run of a fixed time fails if it made fewer calls, and names what took the time" {
	# 100 rounds of 90 + 10 fill the time, and so do 80 of 115 + 10.
	one old 'filter 100 9000 9000 90 0 40' 'send 100 1000 1000 10 0 -'
	one new 'filter 80 9200 9200 115 0 40' 'send 80 800 800 10 0 -'
	fails_for 'took as long but did less, as calls to filter went from 100 to 80; the most extra cost is in filter'
	gives 'rundiff old new 2>/dev/null | sed -n 2p | cut -f 1,3,4,8 || :' '(all) 10000 10000 slower'
	quiet 'rundiff -t 30 old new'
	one new 'filter 80 7200 7200 90 0 40' 'send 80 800 800 10 0 -' 'check 80 2000 2000 25 0 -'
	fails_for 'the most extra cost is in check'
}

@test "a fixed time shows slower code that is inlined in the main loop" {
	tsv 'track caller name unit count self open unfinished' '- - main insns 0 - 10000 0' \
		'- main filter insns 0 9000 - 0' '- main send insns 100 1000 - 0' >old
	sed 's/9000/9200/; s/100\(.\)1000/80\1800/' old >new
	fails_for 'calls to send went from 100 to 80; the most extra cost is in filter' -y
}

@test "a background loop that slowed fails, if the runs are of just the same length" {
	one old 'control 60 6000 6000 100 0 -' 'scrub 100 4000 4000 40 0 9'
	one new 'control 60 6000 6000 100 0 -' 'scrub 80 4000 4000 50 0 9'
	fails_for 'calls to scrub went from 100 to 80; the most extra cost is in scrub'
	one new 'control 60 6000 6000 100 0 -' 'scrub 80 3920 3920 49 0 9'
	quiet 'rundiff old new'
}

@test "a small saving passes, though it thins the only function that is called" {
	one old 'main 1 10000 9700 10000 1 -' 'send 100 300 300 3 0 -'
	one new 'main 1 10000 9760 10000 1 -' 'send 80 240 240 3 0 -'
	exits 1 'rundiff -b self old new' 'the most extra cost is in main'
	one new 'main 1 9950 9710 9950 1 -' 'send 80 240 240 3 0 -'
	quiet 'rundiff -b self old new'
}

@test "fewer calls pass if they save cost, leave more idle time, or are of work that finished" {
	one old 'write 100 9000 9000 90 0 40' 'lock 100 1000 1000 10 0 -' 'idle 9 900 900 100 0 -'
	one new 'write 50 9000 9000 180 0 40' 'lock 50 500 500 10 0 -' 'idle 9 900 900 100 0 -'
	quiet 'rundiff old new'
	one new 'write 50 9400 9400 188 0 40' 'lock 50 500 500 10 0 -' 'idle 9 1000 1000 112 0 -'
	quiet 'rundiff old new'
	one new 'write 50 9400 9400 188 0 -' 'lock 50 500 500 10 0 -' 'idle 9 900 900 100 0 -'
	quiet 'rundiff old new'
	one new 'write 50 9400 9400 188 0 40' 'lock 50 500 500 10 0 -' 'idle 9 900 900 100 0 -'
	fails_for 'did less'
	quiet 'rundiff -b count old new'
}

@test "fewer turns of a task, or fewer calls in runs that vary, are not less work" {
	tsv 'module name unit count total self open' 'task a ns 100 9000 9000 40' 'task b ns 100 1000 1000 -' >old
	sed 's/100\(.[19]000\)/50\1/' old >new
	quiet 'rundiff old new'
	sed 's/^task/app/' old >old2 && sed 's/^task/app/' new >new2
	exits 1 'rundiff old2 new2' 'did less'
	for sd in 100 200; do
		five old "(all) total 5 10000 $sd 9700 100 - - -" "f total 5 10000 $sd 9700 100 120 40 5"
		five new "(all) total 5 10000 $sd 9700 80 - - -" "f total 5 10000 $sd 9700 80 150 40 5"
		rundiff old new 2>/dev/null | grep -F '(all)' | cut -f 8 >>verdicts || :
	done
	gives 'cat verdicts' slower same
}
