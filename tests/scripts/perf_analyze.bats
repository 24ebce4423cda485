# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/frontends

# log META:INDEX:TICKS ...: records of pddb's file 0, at line 9.
log() {
	for word; do
		IFS=: read -r meta index ticks <<<"$word"
		bytes "4:$((25 << 24 | meta << 21 | index << 13 | 9))" "4:$ticks"
	done
}
path='pddb services/pddb/src/main.rs:9'

@test "a column for each open timer" {
	log 1:0:100000 1:1:150000 0:7:160000 2:1:300000 5:0:300100 2:0:400000 >'my log.bin'
	gives 'perf_analyze --file "my log.bin"' "   1.000   0.000: START[0] $path" "   1.500   0.500   0.000: START[1] $path" \
		"   1.600   0.600   0.100: [7] $path" "   3.000   2.000   1.500: STOP[1] $path" "   3.001   2.001: INVALID[0] $path" \
		"   4.000   3.000: STOP[0] $path"
}

@test "a leaked START loses its column, a lone STOP is warned of, and a wrap runs on" {
	log 1:0:4294900000 1:1:4294950000 2:0:32704 2:5:132704 >in
	warns 'perf_analyze --file=in' unclosed 'no start'
	is "42949.000   0.000: START[0] $path" "42949.500   0.500   0.000: START[1] $path" "42950.000   1.000   0.500: STOP[0] $path" \
		"42951.000: STOP[5] $path"
}

@test "--average is avgruns' table of F1.bin to FN.bin" {
	agree 'xousdec -p "$data/build.log" "$data"/run[123].bin | spanpair | avgruns' 'perf_analyze -p "$data/build.log" --file "$data/run" --average 3'
	fails 'perf_analyze --file "$data/run" --average 6' run6.bin
	fails 'perf_analyze --file x --average 0' usage
}

@test "a cut log gives its whole records, and any failed stage fails it" {
	log 1:0:100000 2:0:200000 | head -c 14 >in
	fails 'perf_analyze --file in' 'byte 8'
	is "   1.000   0.000: START[0] $path"
	for p in xousdec spanpair awk; do failing $p "perf_analyze --file $data/run1.bin"; done
}

@test "a closed pipe is quiet, and no files are left" {
	gen xous n=2000 >in && mkdir tmp
	quiet 'set -o pipefail; TMPDIR=tmp perf_analyze --file in | head -n 1'
	[ -z "$(ls tmp)" ]
}
