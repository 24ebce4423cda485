# rundiff -y: sums by function, and the reason for each change.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

# calls FILE 'CALLER NAME COUNT SELF [OPEN UNFINISHED [TRACK]]' ...
calls() {
	printf '%s\n' "${@:2}" | awk -v OFS='\t' -v unit="${unit:-insns}" '
	BEGIN { print "track", "caller", "name", "unit", "count", "self", "open", "unfinished" }
	{ print (NF > 6 ? $7 : "cpu0"), $1, $2, unit, $3, $4, (NF > 4 ? $5 : "-"), $6 + 0 }' >"$1"
}

# says STATUS TEXT: in every report, however it is wrapped or escaped.
says() {
	for style in junit md text; do
		exits "$1" "rundiff -y -o $style old new"
		tr -d '\134' <out | tr -s '\n ' '  ' >joined
		has joined "$2"
	done
}

@test "self is summed over callers and tracks, and TSV keeps its columns" {
	calls old '- main 1 1000' 'main crc 2 100' 'main put 1 50' 'put crc 3 200' '- crc 1 100 - 0 irq'
	calls new '- main 1 1000' 'main crc 2 100' 'main put 1 50' 'put crc 3 400' '- crc 1 100 - 0 irq'
	exits 1 'rundiff -y old new' 'slower: crc (+50.0%); calls stayed at 6'
	mv out table
	gives 'cut -f 1-5,8 table' 'name unit old new delta verdict' 'crc insns 400 600 200 slower' \
		'(all) insns 1450 1650 200 slower' 'main insns 1000 1000 0 same' 'put insns 50 50 0 same'
	quiet 'rundiff -y -s old old'
	quiet 'rundiff -y -t 50 old new'
	quiet 'rundiff -y -d 14% old new'
	exits 1 'rundiff -y -d 13% old new'
}

@test "the cost of a call is given in the table's unit" {
	for each in 'insns/2,000 to 3,000 insns' 'cycles/2,000 to 3,000 cycles' 'ns/2.00 us to 3.00 us'; do
		unit=${each%/*}
		calls old '- main 1 90' 'main crc 10 20000'
		calls new '- main 1 90' 'main crc 10 30000'
		says 1 "calls stayed at 10, and each went from ${each#*/} (+50.0%)"
	done
}

@test "a caller that ran less may still have made the extra calls" {
	calls old '- main 1 90' 'main read 8 80' 'read crc 10 1000'
	calls new '- main 1 90' 'main read 6 80' 'read crc 15 1500'
	says 1 '5 more from read, which makes more of them per call; its own calls went from 8 to 6'
}

@test "calls are the reason from half of the rise" {
	calls old '- main 1 90' 'main crc 10 1000'
	calls new '- main 1 90' 'main crc 12 1400'
	says 1 'calls went from 10 to 12: 2 more from main, whose calls stayed at 1'
	calls new '- main 1 90' 'main crc 12 1404'
	says 1 'calls went from 10 to 12, and each went from 100 to 117 insns (+17.0%)'
}

@test "extra calls are followed up to the function that began to make them" {
	calls old '- main 1 90' 'main poll 4 40' 'poll send 4 40' 'send crc 8 800' 'main crc 50 5000'
	calls new '- main 1 90' 'main poll 4 80' 'poll send 12 120' 'send crc 24 2400' 'main crc 51 5100'
	says 1 'from 58 to 75: 16 more from send, which has 8 more from poll, whose calls stayed at 4'
	says 1 'each went from 10 to 20 insns (+100.0%); its calls to send went from 4 to 12'
}

@test "recursion is blamed only if it got deeper, and a cycle ends" {
	calls old '- main 1 90' 'main walk 1 10' 'walk walk 9 90'
	calls new '- main 1 90' 'main walk 2 20' 'walk walk 18 180'
	says 1 'from 10 to 20: 1 more from main'
	calls new '- main 1 90' 'main walk 1 10' 'walk walk 19 190'
	says 1 'from 10 to 20: 10 more from walk'
	calls old '- main 1 90' 'main odd 1 10' 'odd even 5 50' 'even odd 4 40'
	calls new '- main 1 90' 'main odd 1 10' 'odd even 10 100' 'even odd 9 90'
	says 1 'from 5 to 10: 5 more from even, which has 5 more from odd'
	lacks joined 'from odd, which has 5 more from even, which'
}

@test "a new function names its caller" {
	calls old '- main 1 9000'
	calls new '- main 1 9000' 'main log 3 30' 'log put 12 60'
	says 0 'calls went from 0 to 12: 12 from log, which has 3 from main'
}

@test "inlined code is explained through the function that holds it" {
	calls old '- main 1 90' 'main send 2 20' 'send pack 0 10' 'pack min 0 100' 'pack crc 2 40'
	calls new '- main 1 90' 'main send 6 60' 'send pack 0 30' 'pack min 0 300' 'pack crc 6 120'
	says 1 '100 to 300 insns (+200.0%) where inlined in send (through pack), whose calls went from 2 to 6: 4 more from main'
	says 1 '4 more from send (through pack), which has 4 more from main'
}

@test "inlined copies are no part of the cost of a call, and no holder is guessed" {
	calls old '- main 1 90' 'main send 1 9' 'main min 0 500' 'send min 10 100'
	calls new '- main 1 90' 'main send 1 9' 'main min 0 500' 'send min 10 200'
	says 1 'where it is not inlined, calls stayed at 10, and each went from 10 to 20 insns'
	calls old '- main 1 90' 'main send 1 9' 'main pack 0 50' 'send pack 0 50' 'pack crc 2 40'
	calls new '- main 1 90' 'main send 1 9' 'main pack 0 50' 'send pack 0 51' 'pack crc 4 80'
	says 1 '2 more from pack'
}

@test "a change of inlining is not taken for more calls" {
	calls old '- main 1 100' 'main crc 0 100'
	calls new '- main 1 130' 'main crc 10 150'
	says 1 'no longer inlined in main, where it went from 100 to 150 insns (+50.0%)'
	says 1 'crc is no longer inlined in it'
}

@test "renamed and split functions keep their callers" {
	calls old '- main 1 90' 'main send 2 20' 'send crc 10 1000'
	calls new '- main 1 90' 'main send.isra.0 2 20' 'send.isra.0 crc 10 200' 'crc crc.part.0 8 1000'
	says 1 'calls stayed at 10, and each went from 100 to 120 insns'
	calls new '- main 1 90' 'main send.isra.0 2 20' 'send.isra.0 crc.constprop.0 20 2000'
	says 1 '10 more from send, whose calls stayed at 2'
}

@test "a slower function fails a faster run, which is said first" {
	calls old '- main 1 100' 'main read 10 800' 'main close 1 100'
	calls new '- main 1 100' 'main read 10 400' 'main close 1 300'
	says 1 'the whole run is 20.0% faster, but'
	head -n 1 out >first
	has first 'FAIL: the whole run is 20.0% faster, but 1 function costs more'
	exits 1 'rundiff -y old new' 'the whole run is 20.0% faster'
}

@test "a gain with fewer calls is not said to have ended early" {
	calls old '- main 1 100' 'main read 20 800' 'main close 1 100'
	calls new '- main 1 100' 'main read 15 300' 'main close 1 300'
	exits 1 'rundiff -y -o text old new'
	has out 'It made fewer calls'
	lacks err 'ended early'
	exits 1 'rundiff -y -s old new' 'may have ended early'
}

@test "an idle track is no cost, but a handler that interrupts idle time is" {
	calls old '- main 1 100' 'main copy 1 100' 'loop copy 5 500 - 0 cpu0/idle' 'idle tick 1 10'
	calls new '- main 1 100' 'main copy 1 100' 'loop copy 9 900 - 0 cpu0/idle' 'idle tick 1 10'
	gives 'rundiff -y old new | sed 1d | cut -f 1,3,4,8' '(all) 210 210 same' 'copy 100 100 same' \
		'main 100 100 same' 'tick 10 10 same' '(idle) 500 900 idle'
	calls new '- main 1 100' 'main copy 1 100' 'idle tick 1 20'
	exits 1 'rundiff -y old new' 'slower: tick'
}

@test "hangs, traps and faults fail, and are not called faster" {
	calls old '- main 1 100' 'main send 100 1000' 'send crc 100 2000' 'main put 1 10'
	calls new '- main 1 50 - 1' 'main send 50 500' 'send crc 50 1000' 'main put 1 90'
	says 1 'that run finished none'
	lacks joined 'the whole run is'
	calls new '- main 1 100' 'main send 99 990 6001 0' 'send crc 99 1980' 'main put 1 10'
	says 1 'all its old calls took about 3,000'
	calls new '- main 1 100' 'main send 99 990 6000 0' 'send crc 99 1980' 'main put 1 10'
	quiet 'rundiff -y old new'
	calls new '- main 1 100' 'main send 100 1000' 'send crc 100 2000' '- (fault) 0 0 5 0 cpu0/idle'
	says 1 'the firmware trapped'
}

@test "a run that ends early fails, and a saving does not" {
	calls old '- step 100 1000' 'step send 100 1000' 'send crc 100 2000'
	calls new '- step 50 500' 'step send 50 500' 'send crc 50 1000'
	says 1 'ended early, as nearly all keys lost calls'
	calls new '- step 100 1000' 'step send 50 500' 'send crc 50 1000'
	exits 0 'rundiff -y old new'
	calls old '- main 1 100' 'main send 100 1000' 'send crc 100 2000' 'main close 1 50'
	calls new '- main 1 50' 'main send 50 500' 'send crc 50 1000'
	says 1 'ended early, as part of the work is gone'
	calls new '- main 1 50' 'main send 50 500' 'send crc 50 1000' 'main close 1 50'
	exits 0 'rundiff -y old new'
	calls new '- main 1 100' 'main send 100 500' 'send crc 50 1000'
	exits 0 'rundiff -y old new'
}

# threads FILE ROW ...: two threads that never return, with those rows added to the first.
threads() { calls "$1" '- ui 1 100 - 1 cpu0/ui' 'ui draw 50 90000 - 0 cpu0/ui' '- motor 1 10 - 1' 'motor init 4 40' "${@:2}"; }

@test "a thread whose loop lost over half of its rounds fails, though the others go on" {
	threads old 'motor step 60 6000' 'motor sleep 30 300' 'motor park 1 5 - 1'
	threads new 'motor step 3 300' 'motor sleep 1 10' 'motor park 1 5 - 1'
	says 1 'its thread seems to have stopped early, as its calls to step went from 60 to 3; if that is meant, renew the baseline'
	gives 'rundiff -y old new 2>/dev/null | grep hung | cut -f 1' motor
	threads new 'motor park 1 5 - 1'
	says 1 'part of the work is gone'
	threads new 'motor step 29 2900' 'motor sleep 14 140' 'motor park 1 5 - 1'
	says 1 'went from 60 to 29'
	threads new 'motor step 30 2900' 'motor sleep 14 140' 'motor park 1 5 - 1'
	exits 0 'rundiff -y old new'
}

@test "a saving in a thread's loop passes" {
	threads old 'motor step 60 6000' 'motor sleep 30 300'
	# Cheaper calls, a cache, events in place of polling, batches, and inlining.
	for rows in 'step 60 600,sleep 30 300' 'step 3 300,sleep 30 300' 'step 6 600,wait 6 60' \
		'step 15 5000,sleep 7 70' 'step 0 900,sleep 0 200'; do
		threads new "motor ${rows%,*}" "motor ${rows#*,}"
		exits 0 'rundiff -y old new'
	done
	# A cache, where the wait is inlined.
	threads old 'motor step 60 6000' 'motor sleep 0 300'
	threads new 'motor step 3 300' 'motor sleep 0 300'
	exits 0 'rundiff -y old new'
	# With no threads, a main that never returns may hold the algorithm.
	calls old '- main 1 100 - 1' 'main compare 900 9000'
	calls new '- main 1 100 - 1' 'main compare 90 900'
	exits 0 'rundiff -y old new'
}

@test "a table that will not do gets an error that says what to run" {
	recipe='aggr -k track,caller,name -c count,self,open,unfinished'
	span 0 500 work >events
	$recipe events >old
	quiet 'rundiff -y old old'
	for make in aggr avgruns 'aggr -k track,caller,name -c count,self'; do
		$make events >new
		fails 'rundiff -y old new' "$recipe"
	done
	fails 'rundiff -y -b total old old' 'leave out -b'
	calls new 'main crc 70 70'
	fails 'rundiff -y new new' 'pccalls | spanpair'
	calls new 'main crc 7 70' 'main crc 8 80'
	fails 'rundiff -y new new' 'a second row'
	head -n 1 old >new
	fails 'rundiff -y old new' 'is empty'
}
