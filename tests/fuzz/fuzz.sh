#!/bin/sh
# Runs each harness under libFuzzer, from our samples and the kept cases in corpus/.
# usage: fuzz.sh BUILD SECONDS HARNESS ...; "make fuzz" runs it.
# With KEEP=1 it then rewrites corpus/ from the small cases that add coverage.
set -eu
build=$(cd "$1" && pwd) seconds=$2 here=$(cd "$(dirname "$0")" && pwd)
tests=${here%/*}
# shellcheck source=tests/helpers/samples.sh
. "$tests/helpers/samples.sh"
shift 2

# A corpus has one case a line, with \xNN for all but plain ASCII.
escaped() {
	od -An -v -tu1 "$1" | awk '{ for (i = 1; i <= NF; i++) printf ($i > 32 && $i < 127 && $i != 92 ? "%c" : "\\x%02x"), $i + 0 } END { print "" }'
}

for harness; do
	cases=$build/cases/$harness n=0
	sample_seeds "$harness" "$cases"
	[ ! -f "$here/corpus/$harness" ] || while read -r line; do
		n=$((n + 1))
		printf 's:%s\n' "$line" | pack >"$cases/kept$n"
	done <"$here/corpus/$harness"
	if ! "$build/fuzzer-$harness" -max_total_time="$seconds" -max_len=3000 -timeout=10 -artifact_prefix="$build/$harness-" \
		"$cases" 2>"$build/$harness.log"; then
		grep -v "^#[0-9]" "$build/$harness.log" | cut -c 1-200 | head -n 40
		exit 1
	fi
	echo "$harness: $(tail -n 1 "$build/$harness.log")"
	[ -n "${KEEP-}" ] || continue
	rm -rf "$build/few" && mkdir -p "$build/few" "$here/corpus"
	"$build/fuzzer-$harness" -merge=1 -use_counters=0 "$build/few" "$cases" 2>/dev/null
	for file in "$build"/few/*; do
		[ "$(wc -c <"$file")" -gt 600 ] || escaped "$file"
	done | LC_ALL=C sort >"$here/corpus/$harness"
done
