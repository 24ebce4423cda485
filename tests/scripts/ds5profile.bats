# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/frontends

@test "both lists: by module, and by name alone" {
	printf '%s\n' '00001000 00000010 T f' '00001010 00000010 T g' >'A x'
	echo '00002000 00000010 T f' >B
	tsv 'Address Cycles Function' 'S:0x00001000 50 <Unknown>' 'S:0x00001010 4 <Unknown>' 'S:0x00001002 10 <Unknown>' \
		'S:0x00002000 7 <Unknown>' 'S:? 20 <Unknown>' 'S:0x00009000 8 hidden' >'my trace'
	gives 'ds5profile --trace "my trace" -s "A x" --symbols=B' '' ---- 'A x/f (cycles: 60 - 60%, count: 2)' \
		'Unknown/Unknown (cycles: 20 - 20%, count: 0)' 'None/hidden (cycles: 8 - 8%, count: 1)' 'B/f (cycles: 7 - 7%, count: 1)' \
		'A x/g (cycles: 4 - 4%, count: 1)' ---- 'f (cycles: 67 - 67%, count: 3)' 'Unknown (cycles: 20 - 20%, count: 0)' \
		'hidden (cycles: 8 - 8%, count: 1)' 'g (cycles: 4 - 4%, count: 1)'
}

@test "each list stops at 20" {
	gen symbols n=100 form=pickle >pickle && gen ds5 n=3000 functions=100 >trace
	gives 'ds5profile -t trace -s pickle | grep -c cycles' 40
}

@test "a missing option or a failed stage fails it" {
	fails 'ds5profile -t trace' '-s'
	fails 'ds5profile -s x -t' 'needs a value'
	fails 'ds5profile -t "$data/trace.txt" -s nothing' 'nothing: No such file'
	for p in ds5dec symjoin aggr sort; do failing $p "ds5profile -t $data/trace.txt -s $data/fw.elf"; done
}

@test "-l skips a bad line" {
	echo '00001000 00000010 T f' >A
	tsv 'Address Cycles' 'S:0x00001000 5' 'S:0x00001002 x' 'S:0x00001004 7' >trace
	fails 'ds5profile -t trace -s A' trace:3:
	warns 'ds5profile -l -t trace -s A' '1 bad line is skipped' && has out 'A/f (cycles: 12 - 100%'
}
