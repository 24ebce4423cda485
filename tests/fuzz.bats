# The kept fuzzing cases, and every sample cut at every byte. A harness requires well-formed
# rows, and a message for any trouble.
# shellcheck disable=SC2016,SC2154
load helpers/common

@test "the kept cases keep every promise" {
	for corpus in "$tests"/fuzz/corpus/*; do
		gives "replay -x ${corpus##*/} $corpus" $(($(wc -l <"$corpus")))
	done
	[ "$(find "$tests/fuzz/corpus" -type f | wc -l)" -eq 15 ]
}

# every_cut HARNESS COMMAND
every_cut() {
	eval "$2" >sample
	gives "replay -c $1 sample" $(($(wc -c <sample) + 1))
}

@test "a log of each format, cut at every byte" {
	every_cut xous 'head -c 400 "$data/p.bin"'
	every_cut ds5 'cat "$data/older.txt"'
	every_cut ds5 'head -n 20 "$data/trace.txt"'
	for layout in A B C; do
		every_cut renode "gen renode n=60 seed=4 layout=$layout"
	done
	every_cut tidl 'gen tidl n=2 eo2=1'
	every_cut cprof 'gen cprof processes=2 n=3'
	every_cut retrace 'head -c 600 "$data/trace.bin"'
	every_cut retrace 'head -n 20 "$data/fw/arm-O2-head.txt"'
}

@test "symbols, events and tables, cut at every byte" {
	every_cut elf 'cat "$data/fw.elf"'
	every_cut nm 'cat "$data/fw.nm"'
	every_cut pickle 'gen symbols n=3 form=pickle'
	every_cut listing 'cat "$data/listing.txt"'
	every_cut xousnames 'cat "$data/build.log"'
	every_cut events 'gen points n=20'
	every_cut table 'xousdec "$data/run1.bin" | spanpair | aggr'
}

@test "as a program, a cut gives status 0, or 2 with a message" {
	gen renode n=8 seed=4 layout=C >renodedec.in
	gen tidl n=1 | head -n 4 >tidldec.in
	bytes 's:call\n8\x204\n' z4:vfs 4:2 4:0 z8:a 4:1 8:5 4:0 'z8:a\x20b' 4:2 8:7 >cprofdec.in
	head -c 24 "$data/p.bin" >xousdec.in
	head -n 3 "$data/trace.txt" >ds5dec.in
	head -c 60 "$data/trace.bin" >retracedec.in
	for p in $decoders; do
		sh -c 'n=0
		while [ $((n += 1)) -le "$2" ]; do
			head -c $n "$1.in" | "$1" 2>err
			status=$?
			[ $status = 0 ] || { [ $status = 2 ] && [ -s err ]; } || exit 1
		done' sh "$p" $(($(wc -c <"$p.in"))) >rows
		quiet 'grep -v "^#error" rows | awk -F "\t" "NF != 13 { exit 1 } END { exit !NR }"'
	done
}
