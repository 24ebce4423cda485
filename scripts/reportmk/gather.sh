# The steps that put the verdicts of all the benchmarks together.
# shellcheck shell=sh disable=SC2154

# tally FOLDER ...: sets $verdict and $summary, and lists the folders in $work/order, failures first.
tally() {
	failures=0 failed_names=''
	: >"$work/FAIL"
	: >"$work/PASS"
	for part; do
		read -r verdict benchmark <"$part/verdict" || exit 2
		printf '%s\n' "$part" >>"$work/$verdict"
		[ "$verdict" = PASS ] || failures=$((failures + 1)) failed_names="${failed_names:+$failed_names, }$benchmark"
	done
	cat "$work/FAIL" "$work/PASS" >"$work/order"
	if [ "$failures" = 0 ]; then
		verdict=PASS summary="$# of $# benchmarks passed"
	else
		verdict=FAIL summary="$failures of $# benchmarks failed: $failed_names"
	fi
}

markdown_text() { sed 's/[][\\`*_<>&~|]/\\&/g'; }

# shorten BYTES: copies a benchmark's Markdown. If it is longer, the folded rows are left out,
# and then the last rows of its tables.
shorten() {
	awk -v most="$1" '
		{
			line[NR] = $0
			size += length($0) + 1
			if (/^<details/)
				folded = 1
			spare[NR] = folded
			if (/^<\/details>/)
				folded = 0
			rows = /^\|/ ? rows + 1 : 0
			row[NR] = rows > 3 # the heading and the first row stay
		}
		function drop(i) { size -= length(line[i]) + 1; dropped[i] = cut = 1 }
		END {
			too_long = size > most
			for (i = 1; i <= NR; i++)
				if (too_long && spare[i])
					drop(i)
			for (i = NR; i > 0 && size > most; i--)
				if (row[i] && !spare[i])
					drop(i)
			for (i = 1; i <= NR; i++)
				if (!(i in dropped))
					print line[i]
			if (cut)
				print "\nRows were left out, so that the report fits in a comment."
		}'
}

# report FOLDER ...
step_report() {
	tally "$@"
	{
		echo '## Profile'
		[ $# = 1 ] || printf '\n**%s**: %s\n' "$verdict" "$(printf '%s\n' "$summary" | markdown_text)"
		while IFS= read -r part; do
			read -r _ benchmark <"$part/verdict"
			[ -z "$benchmark" ] || printf '\n### %s\n' "$(printf '%s\n' "$benchmark" | markdown_text)"
			echo
			shorten $((comment_bytes / $#)) <"$part/part.md"
		done <"$work/order"
	} >"$work/md"
	{
		printf '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n'
		for part; do cat -- "$part/part.junit"; done
		echo '</testsuites>'
	} >"$work/junit"
	publish "$work/junit" "$top/junit.xml"
	publish "$work/md" "$top/report.md"
	printf 'wrote %s\n' "$top/report.md"
}

# check FOLDER ...
step_check() {
	tally "$@"
	[ $# = 1 ] || printf '%s: %s\n\n' "$verdict" "$summary"
	gap=''
	while IFS= read -r part; do
		read -r _ benchmark <"$part/verdict"
		[ -z "$gap" ] || echo
		[ -z "$benchmark" ] || printf '== %s ==\n' "$benchmark"
		cat -- "$part/part.text"
		gap=yes
	done <"$work/order"
	[ "$verdict" = PASS ] || exit 1
}
