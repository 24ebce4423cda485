# The kept fuzzing cases, and every seed cut at every byte. A harness requires well-formed rows,
# and a message for any error.
# shellcheck disable=SC2016,SC2154
load helpers/common

@test "the kept cases keep every promise" {
	for corpus in "$tests"/fuzz/corpus/*; do
		gives "replay-${corpus##*/} -x $corpus" $(($(wc -l <"$corpus")))
	done
}

@test "the seeds of every harness, cut at every byte" {
	for harness in $(names "$tests"/fuzz/*.c); do
		sample_seeds "$harness" "$PWD"
		for file in seed*; do
			[ -s "$file" ] || fail "$harness: $file is empty"
			gives "replay-$harness -c $file" $(($(wc -c <"$file") + 1))
		done
	done
}

# A decoder's first seed is cut at every byte, or at 300 places if it is longer than that.
@test "as a program, a cut gives status 0, or 2 with a message" {
	for p in $decoders; do
		sample_seeds "$p" "$PWD" && sample_load "$p"
		sh -c 'n=$2
		while [ $n -gt 0 ]; do
			head -c $n seed1 | eval "$1" 2>err
			status=$?
			[ $status = 0 ] || { [ $status = 2 ] && [ -s err ]; } || exit 1
			n=$((n - ($2 + 299) / 300))
		done' sh "$p $options" $(($(wc -c <seed1))) >rows || fail "$p fails on a cut"
		quiet 'grep -v "^#error" rows | awk -F "\t" "NF != 13 { exit 1 } END { exit !NR }"'
	done
}
