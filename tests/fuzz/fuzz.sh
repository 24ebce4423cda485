#!/bin/sh
# Runs each harness under libFuzzer, from our samples and the kept cases in corpus/.
# usage: fuzz.sh BUILD SECONDS [HARNESS ...]; "make fuzz" runs it.
# With KEEP=1 it then rewrites corpus/ from the small cases that add coverage.
set -eu
build=$1 seconds=$2 here=$(dirname "$0")
data=$here/../data gen=$here/../gen/gen
shift 2
[ $# -gt 0 ] || set -- xous xousnames ds5 renode tidl cprof retrace elf nm pickle listing events table options calls

seed() {
	n=$((n + 1))
	"$@" 2>/dev/null | head -c 3000 >"$cases/seed$n"
}

pipeline() { (cd "$data" && eval "$1"); }

seed_all() {
	case $1 in
	xous) seed head -c 200 "$data/p.bin" ;;
	xousnames) seed cat "$data/build.log" && seed echo 'pddb 0 src/main.rs' ;;
	ds5) seed head -n 30 "$data/trace.txt" && seed "$gen" ds5 n=9 functions=3 named=0.5 && seed cat "$data/older.txt" ;;
	renode) for layout in A B C; do seed "$gen" renode n=30 layout=$layout seed=4; done ;;
	tidl) seed "$gen" tidl n=2 eo2=1 ;;
	cprof) seed pipeline 'printf "%s\n" "s:call\n8\x204\n z4:vfs 4:2 4:0 z8:a 4:1 8:5 4:0 z8:a\x20a 4:2 8:7" | pack' ;;
	retrace) seed head -c 300 "$data/trace.bin" && seed head -n 20 "$data/fw/arm-O2-head.txt" &&
		seed head -c 300 "$data/fw/riscv-O2.trace" && seed printf '0x130: 0xF7FFFFDB\n0x134: 0x4770\n' ;;
	elf) seed cat "$data/fw.elf" && seed cat "$data/fw/riscv-O2.elf" ;;
	nm) seed cat "$data/fw.nm" ;;
	pickle) seed "$gen" symbols n=2 form=pickle ;;
	listing) seed cat "$data/listing.txt" ;;
	events) seed "$gen" points n=12 && seed "$gen" spans n=3 groups=2 && seed pipeline 'ds5dec trace.txt | symjoin fw.elf | head -n 5' ;;
	table) seed pipeline 'xousdec run1.bin | spanpair | aggr' && seed pipeline 'xousdec run?.bin | spanpair | avgruns' &&
		seed "$gen" spans n=3 groups=2 ;;
	options) seed printf 'module,time/10ms,addr/256' && seed printf 'stop=24,key=7:0' && seed printf 33.33 ;;
	esac
}

# A corpus has one case a line, with \xNN for all but plain ASCII.
escaped() {
	od -An -v -tu1 "$1" | awk '{ for (i = 1; i <= NF; i++) printf ($i > 32 && $i < 127 && $i != 92 ? "%c" : "\\x%02x"), $i + 0 } END { print "" }'
}

for HARNESS; do
	export HARNESS
	cases=$build/cases/$HARNESS n=0
	mkdir -p "$cases"
	seed_all "$HARNESS"
	[ ! -f "$here/corpus/$HARNESS" ] || while read -r line; do
		n=$((n + 1))
		printf 's:%s\n' "$line" | pack >"$cases/kept$n"
	done <"$here/corpus/$HARNESS"
	if ! "$build/fuzzer" -max_total_time="$seconds" -max_len=3000 -timeout=10 -artifact_prefix="$build/$HARNESS-" \
		"$cases" 2>"$build/$HARNESS.log"; then
		grep -v "^#[0-9]" "$build/$HARNESS.log" | cut -c 1-200 | head -n 40
		exit 1
	fi
	echo "$HARNESS: $(tail -n 1 "$build/$HARNESS.log")"
	[ -n "${KEEP-}" ] || continue
	rm -rf "$build/few" && mkdir -p "$build/few" "$here/corpus"
	"$build/fuzzer" -merge=1 -use_counters=0 "$build/few" "$cases" 2>/dev/null
	for file in "$build"/few/*; do
		[ "$(wc -c <"$file")" -gt 600 ] || escaped "$file"
	done | LC_ALL=C sort >"$here/corpus/$HARNESS"
done
