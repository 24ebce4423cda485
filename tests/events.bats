# The stream of profpipe-events(5), as every reader takes it.
# shellcheck disable=SC2016,SC2154
load helpers/common

# with COLUMN TEXT: a good row, but for that cell.
with() { span 10 20 f main k=v | cell=$2 awk -F '\t' -v OFS='\t' -v i="$1" '{ $i = ENVIRON["cell"]; print }'; }

@test "a bad cell is named by line and column, after a row that is kept" {
	while read -r column text; do
		{ span 1 2 f && with "$column" "$text"; } >in
		fails 'spanpair in' "in:2: column $column ("
		[ "$(head -n 1 out)" = "$(span 1 2 f)" ]
	done <<-'END'
		1 1e3
		1 -5
		1 18446744073709551616
		2 Span
		2 spam
		2 samples
		3 -
		3 1.5
		3 1,000
		4 +1
		4 12345678901234:
		5 x
		5 /
		6 -
		6 two words
		7 0X10
		7 0x010
		7 0xAB
		7 0x
		7 0x10000000000000000
		8 -
		9
		10 "m"
		11 a\qb
		11 a\x4
		12
		13 k
		13 =v
		13 k=v;
		13 k=v;;j=w
		13 a_long_key=a_long_value;and_another=one;oops
	END
}

@test "every control byte is refused and every other passes, wherever it is in the row" {
	for byte in 1 2 3 4 5 6 7 8 11 12 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 127; do
		for pad in 1 40 100; do
			with 11 "$(bytes "z$pad:a" "1:$byte" s:b | tr '\000' a)" >in
			fails 'spanpair in' 'column 11 (name)'
		done
	done
	with 11 "a$(awk 'BEGIN { for (i = 32; i < 256; i++) if (i != 92 && i != 127) print "1:" i }' | pack)" >in
	agree 'cat in' 'spanpair in'
}

@test "numbers of every length are read and written exactly" {
	digits=18446744073709551615
	for ((n = 1; n <= 20; n++)); do
		for number in "${digits:0:n}" "1$(printf '%019d' 0 | head -c $((n - 1)))"; do
			run=$number count=$number addr=$(printf '0x%x' "$number") kind=sample span "$number" "$number" f >in
			agree 'cat in' 'aggr -e -k time,addr,run,module,name in'
		done
	done
}

@test "cells of every length keep their places" {
	awk 'BEGIN {
		for (i = 1; i <= 140; i++) {
			text = text "x"
			printf "%d\tsample\t1\t1\t1\tns\t-\t1\t%s\tm\tf\ts\t-\n", i, text
			printf "%d\tsample\t1\t1\t1\tns\t-\t1\tt\tm\t%s\ts\t-\n", i + 1000, text
		}
	}' | sort -n >in
	agree 'cat in' 'aggr -e -k time,track,module,name,stack in'
	awk -F '\t' -v OFS='\t' '$1 < 1000 { $10 = ""; print >"row" $1; close("row" $1) }' in
	for length in 30 38 39 40 41 42 43 104 105 106; do
		fails "aggr row$length" 'column 10 (module)'
	done
}

@test "a point has no value, and needs a clock" {
	tsv '1 start 5 - - ns - 1 - m f - -' >in
	fails 'spanpair in' 'column 3 (value)'
	unit=ops point 1 start f >in
	fails 'spanpair in' 'column 6 (unit)'
}

@test "a short row, or a last line with no newline, is an error" {
	span 1 2 f | cut -f 1-12 >in
	fails 'aggr in' 'in:1: column 13 (attrs) is missing'
	printf '%s' "$(span 1 2 f)" >in
	fails 'aggr in' 'in:1: the last line has no newline'
}

@test "comments are skipped, and later columns stay on rows that pass through" {
	{ echo '# a note' && printf '%s\tmore\tcolumns\n' "$(addr=0x60 module=- span 1 2 -)"; } >in
	gives 'spanpair in | topn | symjoin "$data/fw.elf" | cut -f 11,13-' 'fib off=0 more columns'
}

@test "events as people save them" {
	xousdec "$data/run1.bin" | spanpair >events
	untidy events 'aggr in'
}

@test "tables as people save them" {
	xousdec "$data"/run?.bin | spanpair | avgruns >table
	same='upper quoted trailing' untidy table 'rundiff table in'
	same='upper quoted trailing' untidy table 'topn in'
	xousdec "$data/run1.bin" | spanpair | aggr >table
	same='upper quoted trailing' untidy table 'avgruns in'
}

@test "a table that a spreadsheet rounded is refused" {
	tsv 'name unit total' 'f ns 1234567890123' >old
	for figure in 1.23457E+12 1,234,567,890,123 12,5; do
		tsv 'name unit total' "f ns $figure" >new
		fails 'rundiff old new' 'new:2: ' spreadsheet
	done
}

@test "a name is text in TSV, on a terminal and in Markdown" {
	{ span 0 1 '=1+1' && span 0 2 'a\x1b[2J' && span 0 3 '<b>*x*|[y](z)'; } >in
	gives 'aggr -k name -c total in' 'name unit total' '<b>*x*|[y](z) ns 3' '\x3d1+1 ns 1' 'a\x1b[2J ns 2'
	exits 0 'aggr -o text in'
	has out 'a\x1b[2J' && has out ' =1+1'
	exits 0 'aggr -o md in'
	has out '&lt;b&gt;\*x\*\|\[y\](z)'
}

@test "a terminal gets an aligned table with readable units" {
	{ span 0 1230000 long_name && span 0 410 f; } >in
	on_terminal 'aggr -k name -c total,share in'
	is 'name         total   share' 'f           410 ns    0.0%' 'long_name  1.23 ms  100.0% ##########'
}

@test "a table's figures are read as awk prints them" {
	tsv 'name unit x' 'c ns 0.0123457' 'a ns 3.11035e+06' 'f ns -1e-08' 'e ns 1e-08' 'b ns 506376' 'g ns -2e+06' 'd ns 2e-08' \
		'h ns -3e-08' >in
	gives 'topn -b x in | cut -f 1 | xargs' 'name a b c d e f h g'
	gives 'topn -r -b x in | cut -f 1 | xargs' 'name g h f e d c b a'
	tsv 'name unit total' 'f ns 3110350' >plain && tsv 'name unit total' 'f ns 3.11035e+06' >short
	agree 'avgruns plain plain' 'avgruns plain short'
	for figure in 1.5e+00 2e+19 1e+ e+06 1.e+06 1e+06x; do
		tsv 'name unit total' "f ns $figure" >in
		fails 'topn -b total in' in:2:
	done
}

@test "an event's attr may have an exponent, but its own numbers may not" {
	{ span 0 1 small - x=506376 && span 1 1 big - x=3.11035e+06; } >in
	gives 'topn -b x 1 in | cut -f 11' big
	span 0 3.11035e+06 f >in
	fails 'aggr in' 'in awk, write it with sprintf'
}
