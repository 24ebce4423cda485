# shellcheck disable=SC2016,SC2154
load ../helpers/common

table() {
	tsv 'module name unit count max p99' 'app step ns 100 3000000 1900000' 'isr uart ns 7 50001 -' \
		'isr timer ns 9 25000 20000' 'app frame cycles 24 500 400' >table
}
limits() { table && printf '%s\n' "$@" >limits; }
checks() { exits "$1" 'budget limits table | sed 1d; exit ${PIPESTATUS[0]}' && is "${@:2}"; }

@test "a figure at its limit is ok, and one past it is broken" {
	limits 'name=step p99<=2ms max<=3ms'
	quiet 'budget limits table'
	is 'module name unit figure limit got verdict' 'app step ns max <=3000000 3000000 ok' 'app step ns p99 <=2000000 1900000 ok'
	limits 'name=step max<3ms'
	checks 1 'app step ns max <3000000 3000000 broken'
	has err 'app step: max is 3 ms, and must be <3ms'
}

@test "every chosen row is checked, and the worst comes first" {
	limits 'module=isr max<=50us' 'name=frame count>=48 max>1000.5 count=24' 'name~^st count>10'
	checks 1 'app frame cycles max >1000.5 500 broken' 'app frame cycles count >=48 24 broken' \
		'isr uart ns max <=50000 50001 broken' 'app frame cycles count 24 24 ok' \
		'isr timer ns max <=50000 25000 ok' 'app step ns count >10 100 ok'
}

@test "a row meets every line that names it, by any keys and in any spelling" {
	tsv 'track name unit max' '16 f ns 1' '0x10 g ns 2' '- f ns 3' 'a\\b 1.50 ns 4' >table
	printf '%s\n' 'track=0x10 max<5' 'name=f track=16.0 max<6' 'track=- max<7' \
		'track=a\b name=1.5 max<8' 'name=g name=f max<9' >limits
	exits 1 'budget limits table'
	mv out checked
	gives 'sed 1d checked | cut -f 5- | LC_ALL=C sort' '<5 1 ok' '<5 2 ok' '<6 1 ok' '<7 3 ok' \
		'<8 4 ok' '<9 - missing'
}

@test "thousands of lines with no = are refused past 10,000,000 tries" {
	rows() { awk -v n="$1" 'BEGIN { print "name\tunit\tmax"; while (n--) print "f\tns\t" n }' >table; }
	awk 'BEGIN { for (i = 0; i < 2000; i++) print "name!=f max<=5" }' >limits
	rows 5000 && exits 1 'budget limits table' 'no row matches'
	rows 5001 && fails 'budget limits table' 'limit of 10,000,000 tries'
}

@test "a line that chooses no row is missing, and so is an absent figure" {
	limits 'name=gone max<1s' 'module=app name~^lfs_ count>0' 'name=uart p99!=5'
	checks 1 'isr uart ns p99 !=5 - missing' '- gone - max <1000000000 - missing' 'app ~^lfs_ - count >0 - missing'
}

@test "(all) is chosen only by name" {
	{ span 0 5 a && span 5 7 b; } | avgruns -k name >runs 2>/dev/null
	printf '%s\n' 'mean<=10' 'name!=a max<=10' >limits
	exits 0 'budget limits runs' && lacks out '(all)'
	echo 'name=(all) mean<=10' >limits
	exits 1 'budget limits runs | sed 1d; exit ${PIPESTATUS[0]}' && is '(all) ns mean <=10 12 broken'
}

@test "each of several tables must meet the limits" {
	limits 'name=step max<=4ms' 'name=timer count>=9'
	sed 's/3000000/4000001/; /timer/d' table >other
	exits 1 'budget limits table other table'
	is 'module name unit figure limit got verdict' 'app step ns max <=4000000 4000001 broken' \
		'- timer - count >=9 - missing' 'isr timer ns count >=9 9 ok'
}

@test "of several tables with one verdict, the worst figure is shown, in any order" {
	limits 'name=step max<=1ms' 'name=timer count>=5'
	tsv 'module name unit count max p99' 'app step ns 100 4000000 -' 'isr timer ns 6 25000 -' >worse
	for tables in 'table worse' 'worse table'; do
		exits 1 "budget limits $tables"
		is 'module name unit figure limit got verdict' 'app step ns max <=1000000 4000000 broken' \
			'isr timer ns count >=5 6 ok'
	done
}

@test "quotes, comments, tabs and capitals in the limits" {
	span 0 5 'read "adc" #1' | aggr -c max >table
	printf '# A title\n\n\tNAME="read ""adc"" #1"\tMax<=5NS # why\n' >limits
	checks 0 'm read "adc" #1 ns Max <=5 5 ok'
	gives 'budget -f limits' max,count,self,unfinished,calls,open,inlined
}

@test "limits read the same however they were saved" {
	limits 'name=step max<=3ms' 'module=isr count>1'
	mv limits saved
	for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/ /\t/' 's/$/  /' G; do
		sed "$edit" saved >limits 2>/dev/null && ! grep -q xef limits || continue
		agree 'budget saved table' 'budget limits table'
	done
	printf '%s' "$(cat saved)" >limits
	agree 'budget saved table' 'budget limits table'
}

@test "a mistake in the limits names its line and a right form" {
	for pair in 'max <= 2ms|one word' 'max<=2 ms|one word' 'Limits for the board|begins with #' 'max<=2sec|ns, us, ms and s' \
		'max<=1,000|number or a time' 'name=step, max<1|blanks alone' "name='a b' max<1|double quotes" 'name="a max<1|not closed' \
		'name==step max<1|operators are' 'max=<2ms|operators are' 'name~( max<1|close it'; do
		limits '# first' "${pair%|*}"
		fails 'budget limits table' 'limits:2: ' "${pair#*|}"
	done
	limits '# nothing' && fails 'budget limits table' 'no limits'
	limits 'name=step' && fails 'budget limits table' 'only chooses rows'
}

@test "a figure that the table lacks, or a time against cycles, is an error" {
	limits 'name=step p90<1ms' && fails 'budget limits table' 'p90' 'aggr -c'
	limits 'max<1s' && fails 'budget limits table' 'table:5: ' 'not in ns'
	limits 'name=step count<1s' && fails 'budget limits table' 'not in ns'
	limits 'unit=ns max<1s' && exits 0 'budget limits table'
	tsv 'max unit name' '5 ns step' >moved && fails 'budget limits moved' 'comes before unit'
	fails 'budget limits </dev/null' empty
	span 0 5 a >events && fails 'budget limits events' 'events'
}

@test "-f lists each figure once, for aggr" {
	limits 'name=a p99.9<1ms max<2ms' 'track=b max<1 count>0'
	gives 'budget -f limits' p99.9,max,count,self,unfinished,calls,open,inlined
}

@test "text gives the verdict first, and every digit of a figure" {
	limits 'name=uart max<=50us count>=7'
	exits 1 'budget -o text limits table'
	is 'FAIL: limits: 1 broken, 0 missing, 1 ok' '' \
		'module  name  figure     limit        got  verdict' \
		'isr     uart  max     <= 50 us  50.001 us  broken' \
		'isr     uart  count       >= 7          7  ok'
}

@test "junit has a case for each key, names stay text, and an error is no pass" {
	{ span 0 5 'a<b>&"c' && span 0 1 d; } | aggr -k name -c count,max >table
	echo 'max<2 count>1' >limits && echo 'name=d max<2' >some
	exits 1 'budget -o junit limits table'
	has out 'tests="2" failures="2"' && has out 'name="a&lt;b&gt;&amp;&quot;c (ns)"'
	has out 'message="max is 5, and must be &lt;2; count is 1, and must be &gt;1"'
	has out '">max is 5, and must be &lt;2; count is 1, and must be &gt;1</failure>'
	has out 'name="d (ns)" time="0">'
	! installed xmllint || xmllint --noout out
	printf '#error\tit broke\n' >>table
	fails 'budget -o junit some table' && has out 'errors="1"'
	fails 'aggr -o junit table' 'tsv, text and md'
}

@test "(all) of an aggr table is the self of its costs, or of idle where there is nothing else" {
	tsv 'module name unit count total self' 'idle (idle) ns 9 500 500' 'marker m1 ns 1 900 900' \
		'task a ns 2 70 30' 'task b ns 3 40 40' 'idle (idle) cycles 1 8 8' >table
	echo 'name=(all) total<=69 count>=1' >limits
	checks 1 '(all) (all) ns total <=69 70 broken' '(all) (all) cycles count >=1 1 ok' \
		'(all) (all) ns count >=1 5 ok' '(all) (all) cycles total <=69 8 ok'
}

# ctl hung on its third call, boot on its first, and the recording cut off main.
unfinished() {
	tsv 'module name unit count total mean max unfinished open' 'app ctl ns 2 20 10 7000 0 7000' \
		'app boot ns 0 0 - - 0 900' 'app main ns 1 800 800 800 1 -' 'isr adc ns 5 50 10 30 0 30' \
		'isr dma ns 5 90 18 50 0 40' 'isr new ns 0 0 - - 0 3' >table
	printf '%s\n' "$@" >limits
}

@test "a call that hangs on its first run breaks a limit that names it" {
	unfinished 'name=boot max<=100' 'name=main max<=100'
	checks 1 'app boot ns max <=100 900 broken' 'app main ns max <=100 800 broken'
	has err 'app boot: a call had not finished after 900, and max must be <=100'
	unfinished 'module=app name!=main name!=ctl max<=100'
	checks 1 'app boot ns max <=100 900 broken'
}

@test "a call that never finished meets no limit that names it" {
	unfinished 'name=boot max<=900 total<=5' 'name=main mean<=900 count>=1 total<=800'
	checks 1 'app boot ns max <=900 - missing' 'app boot ns total <=5 - missing' \
		'app main ns mean <=900 - missing' 'app main ns count >=1 - missing' 'app main ns total <=800 800 ok'
	has err 'app boot: max is missing, as no call finished'
	unfinished 'name=boot total<=5'
	fails 'cut -f 1-3,5,9 table | budget limits' 'add count'
}

@test "a pattern skips rows with no whole call, but must find one" {
	unfinished 'name~^(boot|main|adc)$ max<=30 count>=5'
	checks 0 'isr adc ns max <=30 30 ok' 'isr adc ns count >=5 5 ok'
	unfinished 'module=isr max<=50'
	checks 0 'isr dma ns max <=50 50 ok' 'isr adc ns max <=50 30 ok'
	unfinished 'name~^main max<=900'
	checks 1 '- ~^main - max <=900 - missing'
	has err 'as no call finished'
}

@test "a hang breaks limits on the mean and total, and a slow last call does not" {
	unfinished 'name=ctl mean<=20 total<=5000'
	checks 1 'app ctl ns mean <=20 7000 broken' 'app ctl ns total <=5000 7000 broken'
	unfinished 'name=adc mean<=15' 'name=dma mean<=18'
	checks 0 'isr dma ns mean <=18 18 ok' 'isr adc ns mean <=15 10 ok'
}

@test "text and Markdown give the reasons that the table does not" {
	unfinished 'name=ctl max<=2us' 'name=*x* max<=1'
	exits 1 'budget -o text limits table | tail -n 3; exit ${PIPESTATUS[0]}'
	is '' 'app ctl: a call had not finished after 7 us, and max must be <=2us' \
		'*x*: max is missing, as no row matches, and must be <=1'
	exits 1 'budget -o md limits table'
	has out '- \*x\*: max is missing'
}

@test "limits on calls are refused for instructions and samples" {
	tsv 'name unit count self max calls' 'isr insns 30 30 - -' >table
	for limit in 'max<=20' 'count>=10' count=30; do
		echo "name=isr $limit" >limits
		fails 'budget limits table' 'single instructions or samples'
	done
	fails 'cut -f 1-3 table | budget limits' 'add calls to aggr -c'
	echo 'name=isr self<=30 count<=30' >limits
	checks 0 'isr insns self <=30 30 ok' 'isr insns count <=30 30 ok'
}

@test "a hang in a log breaks the limit, through aggr or avgruns" {
	printf '%s\n' '[0.000] START ctl' '[0.001] STOP ctl' '[1.000] START ctl' '[8.000] watchdog' >later.log
	sed 1,2d later.log >first.log && printf '%s\n' '[8.000] START x' '[8.001] STOP x' >>first.log
	echo 'name=ctl max<=2ms' >limits && echo 'name=ctl p99<=2ms' >typical && echo 'name=ctl longest<=2ms' >longest
	for log in later first; do
		logdec -B 'START (.*)' -E 'STOP (.*)' $log.log | spanpair >$log
		exits 1 "aggr $log | budget limits" 'ctl: a call had not finished after 7'
		exits 1 "avgruns $log | budget longest" 'ctl: a call had not finished after 7'
		exits 1 "aggr -c max $log | budget limits"
		exits 1 "aggr $log | budget typical"
		exits 1 "aggr -c \"\$(budget -f typical)\" $log | budget typical"
	done
}

@test "a trace that did not go through pccalls meets no limit on calls" {
	for time in 0 1 2; do kind=sample unit=insns addr=0x10 span $time 1 isr; done >in
	echo 'name=isr max<=20' >limits && echo 'name=isr count>=2' >often && echo 'name=isr mean>=2' >runs
	fails 'aggr in | budget limits' pccalls
	fails 'aggr in | budget often' pccalls
	fails 'aggr -c count in | budget often' 'add calls'
	fails 'avgruns -b count in | budget runs' pccalls
	exits 1 'aggr -c max in | budget limits' 'no such figure'
}

@test "max of the runs' means is refused, and longest is the worst call" {
	{ span 0 10 adc && span 10 190 adc; } >in
	echo 'name=adc max<=150' >limits && echo 'name=adc longest<=150' >longest
	fails 'avgruns -b mean in | budget limits' 'limit longest'
	exits 1 'avgruns -b mean in | budget longest' 'longest is 190'
	exits 1 'avgruns -b max in | budget limits' 'max is 190'
}
