# Each front end against the tool that it replaces, in $SHARED/originals, on generated inputs.
# shellcheck disable=SC2016,SC2154,SC2034
load ../helpers/common
load ../helpers/plots

originals=$SHARED/originals
export PYTHONPATH=$originals/stubs:$originals PYTHONDONTWRITEBYTECODE=1

@test "perf_analyze.py, but for its two misspelt paths" {
	needs python3
	for seed in 1 2; do
		gen xous n=2000 start=1000 seed=$seed outlier=9 >log
		agree 'python3 "$originals/perf_analyze.py" --file log | sed "s|app/vault|apps/vault|; s|src/dictionary|src/backend/dictionary|"' \
			'perf_analyze -p "$root/scripts/xous-pids-2022.txt" --file log'
	done
}

@test "profile.py" {
	"${PYTHON2:-python2}" -c pass 2>/dev/null || skip 'needs python2'
	gen symbols n=300 form=pickle >pickle
	for named in 0 0.5 1; do
		gen ds5 n=50000 functions=300 named=$named seed=7 >trace
		agree '"${PYTHON2:-python2}" "$originals/profile.py" -t trace -s pickle' 'ds5profile -t trace -s pickle'
	done
	agree '"${PYTHON2:-python2}" "$originals/profile.py" --trace=trace --symbols pickle' 'ds5profile --trace=trace --symbols pickle'
}

@test "metrics_parser.py: the sums, and every entry's two times" {
	needs python3
	gen renode n=30000 layout=B seed=3 >dump
	agree 'python3 "$tests/outside/metrics.py" dump | sort' \
		'metrics_visualizer dump >/dev/null && for chart in *.svg; do tips "$chart"; done | tr -d ,: | awk "{ print \$(NF - 3) }" | sort'
	times='from metrics_parser import *
for real, virtual, _ in MetricsParser("dump").get_memory_entries(): print("%d\thost=%d" % (round(virtual * 1e6), round(real * 1e6)))'
	agree 'python3 -c "$times"' 'renodedec dump | grep memory | cut -f 1,13'
}

@test "execution_graph.py: the Found line, each bar, and each frame's total and devices" {
	needs python3
	for frames in 'n=7' 'n=30 eo2=1' 'n=13 eo2=1'; do
		# shellcheck disable=SC2086
		gen tidl $frames seed=2 >log
		for v in 0 1; do
			python3 "$originals/execution_graph.py" -v $v log >theirs
			agree 'grep Found theirs' "execution_graph -v $v log"
			agree 'awk "/^BAR/ { print \$4, sprintf(\"%.4g\", \$5) + 0 }" theirs | sort' \
				'tips log.svg | awk "function us(x, unit) { return x * (unit == \"ms\" ? 1000 : 1) } { print us(\$5, \$6), us(\$2, \$3) }" | sort'
			agree 'awk "/^TEXT/ { print \$4 }" theirs | sort' 'sed -n "s/.*>\([0-9]*\) µs<.text>/\1/p; s/.*>[0-9]* \(EVE.*\)<.text>/\1/p" log.svg | sort'
		done
	done
}

@test "cprofalyze.pl, with every flag" {
	needs perl
	gen cprof processes=6 n=150 seed=5 >one && gen cprof processes=1 n=9 seed=6 >two
	tables="sed -n '/^====/,\$p'"
	for flags in '-i' '-a -i' '-o -i' '-c' '-t' '-t -i' '-f' '-f -t' '-c -n 7' '-f -a -n 3'; do
		agree "perl $originals/cprofalyze.pl 733 $flags one two | $tables" "cprofalyze 733 $flags one two | $tables"
	done
	# It orders ties of -f at random, and its --- is right only where no name recurs at a depth.
	for flags in '-f -c' '-f -o'; do
		agree "perl $originals/cprofalyze.pl 733 $flags one | $tables | sort" "cprofalyze 733 $flags one | $tables | sort"
	done
	for flags in '' -o; do
		agree "perl $originals/cprofalyze.pl 733 $flags two | $tables" "cprofalyze 733 $flags two | $tables"
	done
}
