# shellcheck disable=SC2016,SC2154
load ../helpers/common

report() { printf '%s\n' "$@" | tr '|' '\t' >in; }

@test "a sample for each instruction, with the columns in any order" {
	report 'Cycles|Extra|Function|Address' '3|x|f|S:0x800010E1' '5|x|<Unknown>|EL1N:0xFFFF000012345672' '7|x|<Unknown>|S:?'
	gives 'ds5dec in' '0 sample 3 3 1 cycles 0x800010e1 1 - - f - space=S' \
		'3 sample 5 5 1 cycles 0xffff000012345672 1 - - - - space=EL1N' '8 sample 7 7 1 cycles - 1 - - - - space=S'
}

@test "every address space" {
	for space in S N H SP NP EL1S EL1N EL2 EL2N EL3; do
		report 'Address|Cycles' "$space:0x00000012|1"
		gives 'ds5dec in | cut -f 7,13' "0x12 space=$space"
	done
}

@test "a Function row names the instructions after it, and is none itself" {
	report '||Debug stop' 'S:0x00000010||main' 'S:0x00000010|EB000001|BL       {pc}+12' 'S:0x0000001C||<Unknown>' \
		'S:0x0000001C|E12FFF1E|BX       lr' '||Return from exception'
	gives 'ds5dec in | cut -f 2,6,10,11,13' 'mark insns trace debug-stop -' 'sample insns - main space=S;flow=call' \
		'sample insns - - space=S;flow=ret' 'mark insns exception return -'
}

@test "the older style: Branch counts skip a failed branch, Atom counts go back, I-Sync is a gap" {
	warns 'ds5dec "$data/older.txt" | cut -f 1-3,11' '50 cycles belong to no function'
	is '0 mark - gap' '0 sample 0 -' '0 sample 0 -' '0 sample 1200 -' '1200 sample 7 -' '1207 mark - IRQ' \
		'1207 mark - timestamp' '1207 mark - gap' '1257 sample 3 -'
}

@test "time passes 2^32, and -m does not drift" {
	report 'Address|Cycles' 'S:0x00000010|4294967295' 'S:0x00000014|2' 'S:0x00000018|1'
	gives 'ds5dec in | cut -f 1' 0 4294967295 4294967297
	report 'Address|Cycles' 'S:0x00000010|1' 'S:0x00000014|1' 'S:0x00000018|1'
	gives 'ds5dec -m 3 in | cut -f 1,3,6' '0 333 ns' '333 334 ns' '667 333 ns'
}

@test "CSV, and a header repeated where files were joined" {
	printf '%s\r\n' 'ADDRESS,cycles,Detail' 'S:0x00000010,"1,024","POP {r4,pc}"' 'ADDRESS,cycles,Detail' 'S:0x00000014,1,NOP' >in
	gives 'ds5dec in | cut -f 3,13' '1024 space=S;flow=ret' '1 space=S'
}

@test "with no header, other columns need -c" {
	report 'S:0x00000010|12|f'
	fails 'ds5dec in' '-c'
	gives 'ds5dec -c Address,Cycles,Function in | cut -f 3,11' '12 f'
}

@test "a bad row is named by line" {
	for row in 'S:0x00000014|many' 'S:0xZZ|1' 'S:0x00000014' 'S:0x00000014|1|2'; do
		report 'Address|Cycles' 'S:0x00000010|1' "$row"
		fails 'ds5dec in' 'in:3: '
		has out 0x10
	done
}

@test "the sample's cycles are those that awk adds up" {
	agree 'awk -F "\t" "NR > 1 { sum += \$5 } END { print NR - 1 \"\t\" sum }" "$data/trace.txt"' \
		'ds5dec "$data/trace.txt" | aggr -k "" -c count,total | sed 1d | cut -f 2,3'
}

@test "flow from opcodes is that from disassembly, and that of Renode's trace" {
	agree 'ds5dec "$data/trace.txt"' 'cut -f 1-5 "$data/trace.txt" | ds5dec -A thumb'
	agree 'ds5dec "$data/trace.txt" | cut -f 7,13 | sed "s/space=S;//; s/space=S/-/"' 'retracedec "$data/trace.bin" | cut -f 7,13 | sed 1500q'
}

@test "a report as people save it" {
	head -n 60 "$data/trace.txt" >sample
	same='title upper quoted trailing' untidy sample 'ds5dec in'
	same='title upper quoted trailing' untidy "$data/older.txt" 'ds5dec in'
}

@test "a column of cycles under another name is warned of" {
	report 'Address|Cycle count' 'S:0x00000010|12'
	warns 'ds5dec in' 'instructions are counted instead'
}

@test "a cut report that resembles another kind of file gives its own cause, and -l forgives it" {
	printf '0x100\n0x102\n0x10' >short
	warns 'ds5dec -l -c Address short | cut -f 7' 'short:3:' && is 0x100 0x102 && lacks err Renode
	fails 'ds5dec -c Address short' 'short:3:' && lacks err Renode
}
