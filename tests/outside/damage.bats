# Bad lines in real reports, and figures from awk, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

instructions() { ds5dec "$@" | awk -F '\t' '$2 == "sample" { n += $5 } END { print n }'; }

@test "one bad row in a real DS-5 report costs one instruction" {
	for report in "$SHARED"/data/ds5/*.txt; do
		awk '/:0x/ && ++n == 93 { sub(/:0x/, ":0y") } 1' "$report" >in
		fails 'ds5dec in' 'is not an address'
		warns 'instructions -l in' '1 bad line is skipped' && lacks err '-l '
		is $(($(instructions "$report" 2>/dev/null) - 1))
	done
}

@test "topn ranks a column that awk wrote" {
	gives 'topn -b x 1 "$SHARED/cases/wrong/streams/exp-x.tsv" | cut -f 1' name big
}
