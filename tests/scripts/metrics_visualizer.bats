# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/frontends
load ../helpers/plots

@test "four charts, whose sums are aggr's" {
	gen renode n=900 layout=C seed=1 >'my dump'
	gives 'metrics_visualizer "my dump" --no-dialogs -o "my charts"' 'my charts/instructions.svg' 'my charts/memory.svg' \
		'my charts/peripherals.svg' 'my charts/exceptions.svg'
	agree 'renodedec "my dump" | aggr -c total | sed 1d | cut -f 4 | sort -n' \
		'for chart in "my charts"/*; do tips "$chart"; done | sed "s/.*: //; s/ .*//; s/,//g" | sort -n'
	has 'my charts/instructions.svg' hart1 && has 'my charts/peripherals.svg' 'uart0 read' && lacks 'my charts/peripherals.svg' memory
	exits 0 'metrics_visualizer --real-time "my dump"' && has memory.svg 'real time'
}

@test "a kind with no entries still gets its chart" {
	gen renode n=3 layout=C seed=1 >dump
	exits 0 'metrics_visualizer dump' && has exceptions.svg '(none): 0 exceptions'
}

@test "a cut dump is drawn, and fails unless -l" {
	head -c 30001 "$data/metrics.dump" >dump
	fails 'metrics_visualizer dump' killed
	has memory.svg read
	warns 'metrics_visualizer -l dump' killed
}

@test "a wrong file draws nothing, and any failed stage fails it" {
	fails 'metrics_visualizer "$data/p.bin"' xousdec
	[ ! -e memory.svg ]
	for p in renodedec rateplot; do failing $p "metrics_visualizer $data/metrics.dump"; done
}
