# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/frontends
load ../helpers/plots

names() { tips "$1" | sed 's/: .*//' | sort -u | paste -s -d ' ' -; }

@test "the time per frame is from the earliest stamp to the latest" {
	printf '%s\n' 3,EO1:PFSA:Start,1500,1,0 3,EO1:PFW:End,1900 4,EO1:PFSA:Start,1000,0,1 4,EO1:PFW:End,1700 \
		10,EO1:PFSA:Start,1990,1,0 10,EO1:PFSA:End,2000 >'my run.log'
	warns 'execution_graph "my run.log"' 'my run.svg'
	is 'Found 3 frames (3, 10) in timestamp data, 333.3333333333333 microseconds per frame'
	has 'my run.svg' '>4 DSP2<' && has 'my run.svg' '>700 µs<' && has 'my run.svg' '>unfinished<'
}

@test "the bars at each verbosity" {
	gen tidl n=4 >one && gen tidl n=4 eo2=1 >two && grep -v EOP one >bare
	gives 'execution_graph -o svg one >/dev/null && names svg' 'eop:pfsa eop:pfw frame'
	gives 'execution_graph -o svg bare >/dev/null && names svg' 'eo1:pfsa eo1:pfw frame'
	gives 'execution_graph -o svg -v 0 two >/dev/null && names svg' 'eo1 eo2 eop'
	gives 'execution_graph -o svg --verbosity=1 two >/dev/null && names svg' 'eo1:pfsa eo1:pfw eo2:pfsa eo2:pfw eop:pfsa eop:pfw eop:ran frame'
	has svg '>5 EVE2+DSP2<' && has svg '>eop:ran = ExecutionObjectPipeline Run Async Next<'
	fails 'execution_graph -v 2 two' usage
}

@test "a bad row, or any failed stage, fails it" {
	{ cat "$data/timestamp.log" && echo oops; } >log
	fails 'execution_graph log' 'log:169: '
	fails 'execution_graph -o no/such/folder "$data/timestamp.log"' 'cannot write'
	for p in tidldec spanpair spanplot; do failing $p "execution_graph $data/timestamp.log"; done
}

@test "the chart never overwrites the log" {
	cp "$data/timestamp.log" log
	fails 'execution_graph -o ./log log' overwrite
	cmp log "$data/timestamp.log"
}
