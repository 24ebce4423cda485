# shellcheck disable=SC2016,SC2154
load ../helpers/common

zephyr() { cp "$data/zephyr/metadata" . && bytes "$@" >stream; }

# declares STATEMENT ...: metadata with the types u8, u16 and u64.
declares() {
	for size in 8 16 64; do echo "typealias integer { size = $size; } := u$size;"; done >metadata
	printf '%s\n' 'trace { byte_order = le; };' "$@" >>metadata
}

rows() { ctfdec "$@" stream | cut -f 1,2,9-11,13; }

@test "threads, the scheduler, idle and nested interrupts" {
	zephyr 4:10 1:0x11 4:0x20 z20:main 4:20 1:0x1b 4:22 1:0x1b 4:25 1:0x1c 4:30 1:0x1c 4:31 1:0x1c \
		4:40 1:0x10 4:0x20 z20:main 4:45 1:0x11 4:0x30 'z20:idle\x2000' 4:50 1:0x1e \
		4:60 1:0x11 4:0x40 z20:unknown
	gives rows '10 start cpu0 task main id=0x20' '20 start cpu0 isr isr -' '22 start cpu0 isr isr -' \
		'25 stop cpu0 isr isr -' '30 stop cpu0 isr isr -' '40 stop cpu0 task main -' \
		'40 start cpu0 os (scheduler) -' '45 stop cpu0 os (scheduler) -' '45 start cpu0 idle (idle) id=0x30' \
		'50 mark cpu0 event idle -' '60 stop cpu0 idle (idle) -' '60 start cpu0 task thread0x40 id=0x40' \
		'60 stop cpu0 task thread0x40 unfinished=1'
}

@test "an interrupt with no thread is inside (thread), which a thread at address 0 ends" {
	zephyr 4:10 1:0x1b 4:12 1:0x1c 4:20 1:0x11 4:0 z20:main
	gives 'rows | cut -f 1,2,5' '10 start (thread)' '10 start isr' '12 stop isr' '20 stop (thread)' '20 start main' '20 stop main'
}

@test "isr_exit_to_scheduler stops an interrupt" {
	zephyr 4:10 1:0x11 4:0x20 z20:main 4:20 1:0x1b 4:25 1:0x1d 4:40 1:0x11 4:0x30 z20:next
	echo 'event { name = isr_exit_to_scheduler; id = 0x1D; };' >>metadata
	gives 'rows | grep isr' '20 start cpu0 isr isr -' '25 stop cpu0 isr isr -'
}

@test "-C puts calls on a track for each thread, even those of one name" {
	zephyr 4:1 1:0x22 4:7 4:2 1:0x11 4:0x20 z20:w 4:3 1:0x29 4:7 4:9 4:4 1:0x11 4:0x30 z20:w \
		4:5 1:0x2b 4:7 4:9 4:0xfffffff5 4:6 1:0x1b 4:7 1:0x23 4:8
	gives 'rows -C | grep api' '1 start (boot) api semaphore_give id=7' '3 start w api mutex_lock id=7;timeout=9' \
		'5 stop w#2 api mutex_lock id=7;timeout=9;ret=-11' '7 stop isr api semaphore_give id=8'
	gives 'rows | grep -c mark' 4
}

@test "a call that hangs is open until the trace ends, though its thread is silent" {
	zephyr 4:2 1:0x11 4:0x20 z20:w 4:3 1:0x29 4:7 4:9 4:4 1:0x11 4:0x30 z20:idle 4:7003 1:0x1e
	gives 'rows -C | grep ^#' '#@7003 mark w trace end -'
	gives 'ctfdec -C stream | spanpair | aggr -k name -c max,open | grep mutex' 'mutex_lock ns 7000 7000'
}

@test "a call from before the first switch is its thread's to stop" {
	zephyr 4:3 1:0x29 4:7 4:9 4:4 1:0x10 4:0x20 z20:main 4:5 1:0x11 4:0x30 z20:idle \
		4:50 1:0x11 4:0x20 z20:main 4:53 1:0x2b 4:7 4:9 4:0 4:7000 1:0x1e
	quiet 'ctfdec -C stream | spanpair | grep api | cut -f 2,3,9' && is 'span 50 (boot)'
}

@test "-C names functions by address, and leaves half a call a mark" {
	fields='fields := struct { u16 callee; u64 timestamp; string thread_name; };'
	declares 'stream { event.header := struct { u8 id; }; };' "event { name = func_entry; $fields };" \
		"event { name = func_exit; id = 1; $fields };" "event { name = user_enter; id = 2; $fields };"
	bytes 1:0 2:0x101 8:5 z2:t 1:1 2:0x101 8:9 z2:t 1:2 2:0 8:9 z2:t 8:0 8:0 >stream
	gives 'ctfdec -C stream | cut -f 1,2,7,9,11' '5 start 0x100 t 0x100' '9 stop 0x100 t 0x100' '9 mark - cpu0 user_enter'
}

@test "stamps wrap, and one that an interrupt overtook is no wrap" {
	zephyr 4:4000000000 1:0x1e 4:5000 1:0x1e 4:4000 1:0x1e 4:6000 1:0x1e
	warns 'rows | cut -f 1' 'stamped just before'
	is 4000000000 4294972296 4294972296 4294973296
}

@test "a 64-bit stamp that falls is a gap, which stops open calls" {
	declares 'stream { event.header := struct { u64 timestamp; u16 id; }; };' \
		'event { name = a_enter; id = 1; }; event { name = a_exit; id = 2; };'
	bytes 8:100 2:1 8:3 2:1 8:10 2:2 >stream
	warns 'rows -C' 'the time goes back'
	is '100 start (boot) api a -' '100 stop (boot) api a unfinished=1' '100 mark cpu0 trace gap -' \
		'100 start (unknown) api a -' '107 stop (unknown) api a -'
}

@test "packets: padding, the clock, wraps between them, and discarded events" {
	declares 'clock { freq = 1000; }; event { name = e; };' 'stream { event.header := struct { u8 timestamp; };' \
		'packet.context := struct { u8 packet_size; u8 content_size; u64 timestamp_begin; u8 events_discarded; }; };'
	bytes 1:112 1:104 8:0x1f0 1:0 1:0xf4 1:2 1:99 1:96 1:96 8:0x800 1:3 1:1 1:96 1:96 8:0x900 1:3 1:4 >stream
	warns 'rows | cut -f 1,5,6' '84.9% of the time was lost' # 1535 of 1808 ms
	is '500000000 e -' '514000000 e -' '514000000 gap lost=3' '2049000000 e -' '2308000000 e -'
	bytes 1:96 1:104 8:0 1:0 2:1 >stream
	fails 'ctfdec stream' 'does not fit the packet'
}

@test "a skipped packet is a gap, and each CPU's packets are counted apart" {
	declares 'event { name = e; };' 'stream { event.header := struct { u8 timestamp; };' \
		'packet.context := struct { u8 packet_size; u8 cpu_id; u8 packet_seq_num; }; };'
	bytes 1:32 1:0 1:255 1:10 1:32 1:1 1:7 1:20 1:32 1:0 1:0 1:30 1:32 1:1 1:9 1:110 >stream
	warns 'rows | cut -f 1,3,5' '80.0% of the time was lost'
	is '10 cpu0 e' '20 cpu1 e' '30 cpu0 e' '30 cpu0 gap' '30 cpu1 gap' '110 cpu1 e'
}

@test "a switch-out of another thread puts a gap in the longest silence before it" {
	zephyr 4:0 1:0x11 4:1 z20:a 4:10 1:0x1e 4:910 1:0x1b 4:920 1:0x1c 4:990 1:0x10 4:2 z20:b 4:1000 1:0x11 4:1 z20:a
	warns 'rows | cut -f 1,2,5,6' '90.0% of the time was lost'
	is '0 start a id=0x1' '10 mark idle -' '10 stop a unfinished=1' '10 mark gap -' '910 start (thread) -' \
		'910 start isr -' '920 stop isr -' '990 stop (thread) -' '990 start (scheduler) -' \
		'1000 stop (scheduler) -' '1000 start a id=0x1' '1000 stop a unfinished=1'
}

@test "a lost switch-in is not the scheduler's time, and a repeated switch-out is no loss" {
	zephyr 4:0 1:0x10 4:1 z20:a 4:5 1:0x10 4:1 z20:a 4:100 1:0x10 4:2 z20:b
	warns 'rows | grep gap' '95.0% of the time was lost'
	is '5 mark cpu0 trace gap -'
}

@test "a reset is a gap of unknown length, whatever event follows it" {
	local before='4:10 1:0x10 4:1 z20:main 4:20 1:0x11 4:2 z20:a 4:9000000 1:0x1e'
	for after in '4:5 1:0x11 4:1 z20:main' '4:5 1:0x1e 4:10 1:0x10 4:1 z20:main'; do
		zephyr "$before" "$after"
		warns 'rows | grep -e gap -e "stop.*task.a"' 'or the board was reset'
		is '9000000 stop cpu0 task a unfinished=1' '9000000 mark cpu0 trace gap -'
	done
}

@test "the share of time that was lost leaves out a reset's gap" {
	zephyr 4:0 1:0x11 4:1 z20:a 4:9000000 1:0x10 4:2 z20:b 4:10000000 1:0x11 4:1 z20:a 4:5 1:0x11 4:3 z20:main
	warns rows 'in 2 places, so at least 90.0% of the time was lost'
}

@test "a wrap is no gap, at a whole switch or in a trace with no switch-outs" {
	zephyr 4:4000000000 1:0x11 4:1 z20:a 4:4100000000 1:0x10 4:1 z20:a 4:5 1:0x11 4:2 z20:b
	gives 'rows | tail -n 1' '4294967301 stop cpu0 task b unfinished=1'
	zephyr 4:4000000000 1:0x11 4:1 z20:a 4:5 1:0x11 4:2 z20:b
	gives 'rows | sed -n 2p' '4294967301 stop cpu0 task a -'
}

@test "more events than are held between two switches all come out, in order" {
	awk 'BEGIN { print "4:0 1:0x11 4:1 z20:a"; for (i = 0; i < 5000; i++) print "4:" 9000 + i, "1:0x22 4:" i }' | pack >stream
	agree 'ctfdec -M "$data/zephyr/metadata" stream | grep mark | cut -f 13' \
		'awk "BEGIN { for (i = 0; i < 5000; i++) print \"id=\" i }"'
}

@test "a gap stops every open call, however deep" {
	declares 'stream { event.header := struct { u64 timestamp; u16 id; }; };' \
		'event { name = a_enter; id = 1; }; event { name = a_exit; id = 2; };'
	awk 'BEGIN { for (i = 0; i < 300; i++) print "8:9 2:1"; print "8:1 2:2" }' | pack >stream
	warns 'rows -C | grep -c unfinished' 'the time goes back'
	is 300
}

# two_cpus CONTEXT FIELD PREFIX: net runs on CPU 0 from 1 to 11, and dsp on CPU 1 from 2 to 22.
two_cpus() {
	local fields="fields := struct { $2 u8 thread_id; string name; };"
	declares "stream { event.header := struct { u8 timestamp; u8 id; }; event.context := struct { $1 }; };" \
		"event { name = $3_switched_in; id = 1; $fields };" "event { name = $3_switched_out; id = 2; $fields };" \
		'event { name = isr_enter; id = 3; };'
	bytes 1:1 1:1 1:0 1:7 z4:net 1:2 1:1 1:1 1:8 z4:dsp 1:11 1:2 1:0 1:7 z4:net 1:22 1:2 1:1 1:8 z4:dsp >stream
	gives 'ctfdec stream | spanpair | grep task | cut -f 3,9,11' '10 cpu0 net' '20 cpu1 dsp'
}

@test "cpu_id chooses the track, and an interrupt with none is not timed" {
	two_cpus 'u8 cpu_id;' '' thread
	two_cpus '' 'u8 cpu;' sched
	two_cpus '' 'u8 cpu_id;' thread
	bytes 1:30 1:3 >>stream
	warns 'rows | grep isr' 'no cpu_id'
	is '30 mark (unknown) event isr_enter -'
}

@test "a field with a column's name can be selected and grouped by" {
	zephyr 4:1 1:0x17 4:1 z20:a 4:2 1:0x17 4:2 z20:b 4:3 1:0x17 4:1 z20:a
	gives 'ctfdec stream | evgrep attr.name=b | cut -f 1' 2
	gives 'ctfdec stream | aggr -k name,attr.name -c count | cut -f 1,2,4' 'name attr.name count' 'thread_ready a 2' 'thread_ready b 1'
}

@test "fields of every type are attrs, and text stays text" {
	declares 'event { name = "=e"; fields := struct { u8 _n; u16 v[_n]; string s; enum : u8 { A, B = 2 ... 3 } k;' \
		'struct { u8 x; integer { size = 16; align = 32; byte_order = be; } y; } at;' \
		'floating_point { exp_dig = 11; mant_dig = 53; } f; u8 away; }; };'
	bytes 1:2 2:300 2:4 'z5:a;\tb' 1:3 1:0 1:7 z3: 2:0x0201 f:-1.5 1:1 >stream
	gives rows '- mark cpu0 event \x3de n=2;v=300,4;s=a\x3b\tb;k=3;at_x=7;at_y=258;f=-1.5;away_=1'
}

@test "zeros at the end are padding, and a cut event is a warning" {
	zephyr 4:256 1:0x1e z5000:
	quiet rows
	is '256 mark cpu0 event idle -'
	echo more >>stream
	fails 'ctfdec stream' 'byte 5005:' 'past the buffer'
	zephyr 4:1 1:0x1e 4:2 1:0x11 2:1
	warns 'ctfdec stream' 'byte 5: the last event is cut short'
	zephyr z99:
	fails 'ctfdec stream' 'no events'
}

@test "an unknown id ends the trace, and says what to do" {
	zephyr 4:1 1:0x1e 's:***\x20Booting'
	fails 'ctfdec stream' 'byte 5: the event id 0x42' 'console text'
	warns 'ctfdec -l stream' 'the rest is ignored' && has out idle
	sed 's/u32 timestamp; u8 id/integer { size = 64; } timestamp; integer { size = 16; } id/' metadata >newer
	fails 'ctfdec -l -M newer "$data/zephyr/channel0_0"' 'byte 0:' "another version's" 'subsys/tracing/ctf/tsdl/metadata'
}

@test "missing metadata, and metadata given as the stream" {
	cp "$data/zephyr/channel0_0" .
	fails 'ctfdec channel0_0' 'name it with -M'
	fails 'ctfdec <channel0_0' 'name it with -M'
	fails 'ctfdec "$data/zephyr/metadata"' 'give ctfdec the stream'
	fails 'ctfdec -M channel0_0 channel0_0' 'looks like a CTF stream'
}

refused() { declares "$1" && fails 'ctfdec stream' "${@:2}"; }

@test "metadata that is wrong or not supported is named, with its line" {
	bytes 1:1 >stream
	refused 'typedef u8 byte;' 'metadata:5: typedef is not supported'
	refused 'struct s { u8 t; variant <t> { u8 a; } v; };' 'variant is not supported'
	refused 'struct s { u24 t; };' "'u24' is not declared"
	refused 'struct s { u8 t[n]; };' "the length 'n'"
	refused 'struct s { integer { size = 65; } t; };' '1 to 64'
	refused 'event { name = a; loglevel = 1 id = 2; };' 'expected ;'
	refused 'event { name = a;' 'cut short'
	refused "struct s $(printf '{ struct %.0s' {1..20})" '16 nested types'
	refused 'event { name = a; };' 'no header and no fields'
	refused 'event { name = a; }; event { name = b; };' 'two events of id 0x0'
	bytes 4:0x75d11d57 >metadata && fails 'ctfdec stream' 'in packets'
	printf '\036{}' >metadata && fails 'ctfdec stream' 'CTF 2'
}

@test "metadata reads the same however it was saved" {
	same='unended trailing spaces upper' untidy "$data/zephyr/metadata" 'ctfdec -M in "$data/zephyr/channel0_0"'
}

# Each event as: ns name field=value;...
babeltrace_rows() {
	babeltrace2 --clock-seconds --no-delta . |
		sed 's/^\[0*\([0-9]*\)\.\([0-9]*\)\]/\1\2/; s/^0*//; s/: *{* */ /; s/ *}$//; s/ = /=/g; s/, /;/g; s/"//g; s/ $/ -/'
}

@test "a folder stands for its one stream, and several are listed" {
	mkdir -p trace/index && cp "$data/zephyr/metadata" trace/ && cp "$data/zephyr/channel0_0" trace/.hidden
	echo 'taken on the bench' >trace/notes && : >trace/empty
	fails 'ctfdec trace' 'trace: there is no stream'
	cp "$data/zephyr/channel0_0" trace/
	agree 'ctfdec trace/channel0_0' 'ctfdec trace' && has out sensor
	agree 'ctfdec trace/channel0_0 trace/channel0_0' 'ctfdec -M trace/metadata trace/ trace'
	agree 'ctfdec trace/channel0_0 | spanpair' 'profpipe trace'
	for name in e b a d; do cp trace/channel0_0 trace/$name; done
	fails 'ctfdec trace' 'name those to read: trace/a, trace/b, trace/channel0_0, trace/d and 1 more'
}

@test "babeltrace2 agrees on random bit fields, in both byte orders" {
	needs babeltrace2
	mkdir trace
	for order in le be; do
		gen ctfbits order=$order seed=1 part=metadata >trace/metadata
		gen ctfbits order=$order seed=1 n=300 | pack >trace/stream
		agree 'cd trace && babeltrace_rows' 'ctfdec trace/stream | cut -f 1,11,13 | tr "\t" " "'
		[ "$(wc -l <out)" -eq 3000 ]
	done
}

@test "a thread's state is also an aside, with its id in hex" {
	fields='fields := struct { u8 thread_id; integer { size = 8; signed = true; } prio; };'
	cat >metadata <<-END
		typealias integer { size = 8; } := u8;
		trace { byte_order = le; };
		stream { event.header := struct { u8 timestamp; u8 id; }; };
		event { name = thread_sched_ready; id = 1; $fields };
		event { name = thread_sched_pend; id = 2; $fields };
		event { name = thread_sched_priority_set; id = 3; $fields };
	END
	bytes 1:10 1:1 1:16 1:0 1:20 1:2 1:16 1:0 1:30 1:3 1:16 1:254 >stream
	gives 'ctfdec stream | grep "^#@" | cut -f 1,10,11,13' '#@10 ready thread0x10 id=0x10' \
		'#@20 blocked thread0x10 id=0x10' '#@30 prio thread0x10 id=0x10;prio=-2;lowfirst=1'
}

@test "babeltrace2 agrees on the marks of a Zephyr trace whose stamps wrap" {
	needs babeltrace2
	mkdir trace && cp "$data/zephyr/metadata" trace/ && gen ctf n=1000 seed=2 >trace/stream
	agree 'cd trace && babeltrace_rows | grep -v -e switched -e isr_' \
		'ctfdec trace/stream | grep "^[0-9].*mark" | cut -f 1,11,13 | tr "\t" " "'
}
