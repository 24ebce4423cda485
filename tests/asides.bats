# What the programs between a decoder and the gate do with gaps, sched marks and asides.
# shellcheck disable=SC2016,SC2094,SC2154
load helpers/common

aside() { printf '#@' && point "$@"; }
hang() { aside 50 mark "${1:-f}" 'unfinished=1;open=7000;open_self=7000'; }
gap() { module=trace point "$1" mark gap; }
switch() { module=- point "$1" mark sched "sched=$2"; }

@test "a filter before spanpair keeps a call's time away out of its cost" {
	{ switch 0 out && switch 5 in && point 10 start f && switch 110 out && switch 910 in; } >in
	{ point 1010 stop f && switch 1020 out; } >>in
	for filter in name=f module=m '-v name~^s'; do
		gives "evgrep $filter in | cut -f 1" 10 '#@110' '#@910' 1010
		gives "evgrep $filter in | evgrep name=f | spanpair | aggr -k name -c max" 'name unit max' 'f ns 200'
	done
	for filter in name!=sched kind!=mark sched=- '-v name=sched'; do
		gives "evgrep $filter in | cut -f 1" 10 1010
	done
	gives 'evgrep name=f "time<500" in | cut -f 1' 10 '#@110'
}

@test "a stop whose start was not seen does not end the sched marks" {
	{ point 0 start f && point 1 stop g && switch 2 out && switch 3 in && point 4 stop f; } >in
	gives 'evgrep module=m in | cut -f 1' 0 1 '#@2' '#@3' 4
}

@test "a filter before spanpair says how long an open call's track went on" {
	{ point 0 start f && point 10 start g && point 700 stop g && track=t point 800 mark h; } >in
	gives 'evgrep name=f in | cut -f 1,10,11' '0 m f' '#@700 trace end'
	gives 'evgrep name=g in | cut -f 1' 10 700
	gives 'evgrep name=f kind=start in | cut -f 1' 0
	module=trace aside 900 mark end >>in
	gives 'evgrep name=f in | cut -f 1' 0 '#@900'
	gives 'evgrep name=f "time<500" in | cut -f 1' 0 '#@10'
}

@test "no condition on its cost or its end hides an open call" {
	{ span 0 5 f - result=ok && hang; } >in
	for filter in unfinished!=1 unfinished=- '-v unfinished=1' kind=span kind!=mark '-v kind=mark' "'value>1ms'" \
		"'self<1us'" "-v 'value>1us'" count=1 depth=0 name=f result=ok attrs=- "-v name=f 'value>1'"; do
		gives "evgrep $filter in | grep '^#' | cut -f 1" '#@50'
	done
	for filter in name=g '-v name=f' depth=1 caller=g kind=sample run=2 track=t "'time<50'" open=-; do
		exits 0 "evgrep $filter in" && lacks out '#@'
	done
}

@test "an open call's time is a key like any other" {
	gives 'hang | aggr -k time -c open | cut -f 1' time 50
	gives 'hang | aggr -k name,time -c open | cut -f 2' time 50
	gives 'hang | aggr -k time -e | cut -f 1' '#@50'
}

@test "a hang breaks its limit, wherever the filter stands" {
	{ point 0 start f && point 5 stop f && point 10 start f && point 7000000000 mark tick; } >in
	echo 'name=f max<=2ms' >limits
	for stages in 'evgrep name=f | spanpair' 'spanpair | evgrep kind=span' 'spanpair | evgrep "value<1s"'; do
		exits 1 "<in $stages | aggr | budget limits"
		has out 6999999990
	done
}

@test "a filter after spanpair does not hide a fault" {
	{ point 0 start f && point 5 stop f && module=exception point 10 mark HardFault; } >in
	{ point 10 start handler && point 90 mark tick; } >>in
	spanpair in >spans 2>/dev/null
	echo 'name=f max<=2ms' >limits
	for filter in name=f module=m '-v name!=f'; do
		exits 1 "evgrep $filter spans | aggr | budget limits" 'the firmware trapped'
	done
	for filter in "'name!=(fault)'" "'time<10'"; do
		exits 0 "evgrep $filter spans | aggr | budget limits"
	done
}

@test "an aside is no match, and is not shown as text" {
	{ span 0 5 f && hang && module=trace aside 60 mark end; } >in
	warns 'evgrep "value>1ms" in' 'no row matches'
	agree 'evgrep -o text in' 'grep -v "^#@" in | evgrep -o text'
	agree 'evgrep -o md in' 'grep -v "^#@" in | evgrep -o md'
	agree 'aggr -e -o text in' 'aggr -e in | grep -v "^#@" | evgrep -o text'
}

@test "no lap crosses a gap, even on another track and through a filter" {
	{ gap 0 && point 1 start f && point 11 start f && track=t gap 15 && point 500 start f && point 512 start f; } >in
	gives 'spanlaps in | cut -f 3' 10 12
	gives 'evgrep kind=start name=f track=- in | cut -f 1' 1 11 '#@15' 500 512
	gives 'evgrep kind=start name=f track=- in | spanlaps | cut -f 3' 10 12
	gives 'evgrep name!=gap in | cut -f 1' 1 11 500 512
}

@test "no lap ends at a sched mark, an unfinished stop or the end of the recording" {
	{ point 0 start f && switch 1 out && switch 2 in && point 9 mark p && point 12 stop f unfinished=1; } >in
	{ module=trace aside 60 mark end && hang; } >>in
	gives 'spanlaps in | cut -f 1,3,11' '0 9 f..p' '#@50 - f'
}

@test "laps that overlap spans on their track are refused" {
	{ point 0 start work && point 0 mark a && point 1000 mark b && point 1000 stop work; } >in
	fails 'spanpair in | spanlaps | aggr' 'count twice'
	gives 'spanpair in | evgrep kind=mark | spanlaps | cut -f 3,11' '1000 a..b'
	{ span 0 9 s && point 2 mark a && point 4 mark b; } >in
	fails 'spanlaps in' 'count twice'
	{ track=t span 0 9 s && point 2 mark a && point 4 mark b; } >in
	quiet 'spanlaps in'
}

@test "rankings, pictures and JSON are the same without open and end marks" {
	{ span 0 5 f && span 10 7 f && hang && module=trace aside 9000 mark end; } >in
	for p in topn 'topn -o text' spanplot distplot rateplot flameplot evjson; do
		agree "$p in 2>&1" "grep -v '^#@' in | $p 2>&1"
	done
}

@test "the stages for instruction traces pass asides on" {
	retracedec "$data/trace.bin" >in
	unit=insns module=trace aside 9000 mark end >>in
	gives 'symjoin "$data/fw.elf" <in | pcthreads | pccalls | grep "^#" | cut -f 1,11' '#@9000 end'
}

@test "srcjoin gives an open call the source of its whole calls" {
	echo '0x60|fib|fw.c:20' >answers
	{ span 0 5 fib && hang fib; } | awk -F '\t' -v OFS='\t' '{ $7 = "0x60" } 1' >in
	exits 0 'ADDR2LINE=$tests/tools/fake-addr2line srcjoin "$data/fw.elf" <in'
	[ "$(grep -c 'file=fw.c;line=20' out)" = 2 ]
	has out '#@50'
}

@test "an open call is named as its whole calls are" {
	printf '00000100 00000010 T f\n' >syms
	{ span 0 5 f && hang && hang 0x100; } | awk -F '\t' -v OFS='\t' '{ $7 = "0x100"; $10 = "-" } 1' >in
	gives 'symjoin fw=syms <in | cut -f 1,10,11' '0 fw f' '#@50 fw f' '#@50 fw f'
}
