# shellcheck disable=SC2016,SC2154
load ../helpers/common

gnu='s:gmon 4:1 z12:'
# histogram LOW HIGH COUNT ...: a GNU record, with addresses of $size bytes.
histogram() {
	echo "1:0 ${size:-4}:$1 ${size:-4}:$2 4:$(($# - 2)) 4:250 z15:seconds s:s"
	for count in "${@:3}"; do echo "2:$count"; done
}
# big SIZE:VALUE ...: the same numbers, big-endian.
big() {
	for field; do
		for ((i = ${field%:*} - 1; i >= 0; i--)); do echo "1:$((${field#*:} >> 8 * i & 255))"; done
	done
}
rows='cut -f 3,7,13'

@test "each bin with samples is a row at its last address, and with -C each arc" {
	bytes "$gnu" "$(histogram 0x100 0x107 3 0 9)" '1:1 4:0x102 4:0x200 4:70000' "$(histogram 0x200 0x202 1)" >in
	quiet 'gmondec in'
	is '- sample 3 3 3 samples 0x102 1 - - - - hz=250;bin=3' '- sample 9 9 9 samples 0x106 1 - - - - hz=250;bin=2' \
		'- sample 1 1 1 samples 0x201 1 - - - - hz=250;bin=2'
	gives 'gmondec -C in' '- sample 70000 70000 70000 calls 0x200 1 - - - - from=0x102'
}

@test "64-bit addresses do not overflow, and wide or full bins get a warning" {
	bytes "$gnu" "$(size=8 histogram 0 0xffffffffffffffff 1 0 65535)" >in
	warns "gmondec in | $rows" 'START END' 'is full'
	is '1 0x5555555555555554 hz=250;bin=6148914691236517205' '65535 0xfffffffffffffffe hz=250;bin=6148914691236517205'
	bytes "$gnu" "$(histogram 0 32 1 1)" >in && quiet 'gmondec in'
	bytes "$gnu" "$(histogram 0 33 1 1)" >in && warns 'gmondec in' '17 bytes wide'
}

@test "both layouts are read in either size and byte order" {
	for size in 4 8; do
		bsd=("$size:16" "$size:24" "4:$((2 * size + 28))" 4:0x51879 4:250 8:77 4:77 2:0 2:5 "$size:18" "$size:20" "$size:6")
		bytes "${bsd[@]}" >bsd.little
		bytes "$(big "${bsd[@]}")" >bsd.big
		bytes "$gnu" "$(histogram 16 24 0 5)" "1:2 4:1 $size:9 $size:9 1:1 $size:18 $size:20 4:6" >gnu.little
		bytes s:gmon "$(big 4:1 8:0 5:0 "$size:16" "$size:24" 4:2 4:250)" z15:seconds s:s \
			"$(big 2:0 2:5 1:1 "$size:18" "$size:20" 4:6)" >gnu.big
		for file in bsd.* gnu.*; do
			gives "gmondec $file | $rows" '5 0x17 hz=250;bin=4'
			gives "gmondec -C $file | $rows" '6 0x14 from=0x12'
		done
	done
}

@test "a bin goes to the last function that it touches, unless it is wide and touches several" {
	printf '%s\n' '00001000 0000000e T hot' '00001010 00000004 T a' '00001014 00000004 T b' '00001040 00000002 T last' >fw
	bytes "$gnu" "$(histogram 0x1000 0x1050 100 20 3 0 4)" >narrow
	bytes "$gnu" "$(histogram 0x1000 0x1060 100 0 4)" >wide
	gmondec narrow >narrow.tsv
	gmondec wide >wide.tsv
	export ADDR2LINE=$tests/tools/fake-addr2line
	for join in symjoin srcjoin; do
		warns "$join fw <narrow.tsv | cut -f 3,7,11" '3 of 127'
		is '100 0x100f hot' '20 0x101f b' '3 0x102f (unknown)' '4 0x104f last'
		warns "$join fw <wide.tsv | cut -f 3,11" '100 of 104'
		is '100 (unknown)' '4 last'
	done
}

@test "CRLF is read as LF only where the records need it" {
	# The rate is 10, and the bins are 10, 0x0a0d and 7.
	bytes "$gnu" '1:0 4:16 4:22 4:3 1:13 4:10 z15:seconds s:s 1:13 2:10 1:13 2:0x0a0d 2:7' >in
	gives "gmondec in | $rows" '10 0x11 hz=10;bin=2' '2573 0x13 hz=10;bin=2' '7 0x15 hz=10;bin=2'
	agree 'gmondec in' 'cat in | gmondec'
	bytes "$gnu" "$(histogram 16 20 0x0a0d 7)" >in
	gives 'gmondec in | cut -f 3' 2573 7
}

# big_file HIGH RATE COUNT ...: a big-endian header, from address 0, over little-endian counts.
big_file() {
	bytes s:gmon "$(big 4:1 8:0 5:0 4:0 "4:$1" "4:$(($# - 2))" "4:$2")" z15:seconds s:s "$(printf '2:%s ' "${@:3}")" >in
}
counts='gmondec in | cut -f 3'

@test "OpenOCD's little-endian bins under a big-endian header are found" {
	big_file 4 250 300 7 && gives "$counts" 300 7
	big_file 4 250 10000 0 && gives "$counts" 10000
	big_file 6 250 3 7 0 && gives "$counts" 3 7
	big_file 4 83 7 0 && gives "$counts" 7
	# Swapped, these have the smaller sum, but the range ends at the samples.
	big_file 4 250 0x0901 0x0802 && gives "$counts" 2305 2050
}

@test "other writers' big-endian bins are not swapped" {
	big_file 6 250 0x0300 0x0700 0 && gives "$counts" 3 7
	# Swapped, these have the smaller sum, but bins are of 4 bytes, as glibc's are.
	big_file 8 100 0x0901 0x0802 && gives "$counts" 265 520
	big_file 4 250 1 0 && bytes "$(big 1:1 4:16 4:18 4:1)" >>in && gives "$counts" 256
	# Swapped, these pass OpenOCD's limit.
	read -ra full <<<"$(printf '0xff01 %.0s' {1..16})"
	big_file 32 250 "${full[@]}" && gives "$counts | uniq" 511
}

@test "bins that fit either byte order are refused until -O says which" {
	big_file 6 100 0x0901 0x0802 0
	fails 'gmondec -l in' '-O little' && lacks out sample
	gives 'gmondec -O little in | cut -f 3' 2305 2050
	gives 'gmondec -O big in | cut -f 3' 265 520
	fails 'gmondec -O middle in' 'little or big'
	big_file 4 100 0x0101 0 && gives "$counts" 257
}

@test "garbage above a BSD call count is dropped, and no rows are explained" {
	bytes '8:16 8:24 4:42 4:0x51879 4:100 z12: 2:0 8:18 8:20 4:6 4:0xdead' >in
	gives 'gmondec -C in | cut -f 3' 6
	warns 'gmondec in' 'which -C gives'
	bytes "$gnu" "$(histogram 16 24 0)" >in
	warns 'gmondec in' 'no samples'
	warns 'gmondec -C in' '-pg'
}

@test "damage is named, with its byte" {
	bytes "$gnu" "$(histogram 16 18 1)" 1:9 >in && fails 'gmondec in' 'byte 55: a record has the unknown tag 9'
	bytes "$gnu" "$(histogram 16 16 1)" >in && fails 'gmondec in' 'covers no addresses'
	bytes "$gnu" "$(histogram 16 18)" >in && fails 'gmondec in' 'no bins'
	bytes "$gnu" 1:0 2:0 2:2 4:1 4:100 z15:seconds s:s 8:1 >in && fails 'gmondec in' '4 or 8 bytes'
	bytes 's:gmon 4:2 z12:' >in && fails 'gmondec in' 'version 1'
	bytes '4:16 4:24 4:8 4:0x51879 4:100 z12:' >in && fails 'gmondec in' "less than its header's"
}

@test "samples and calls agree with gprof" {
	needs arm-none-eabi-gcc arm-none-eabi-gprof
	awk 'BEGIN { for (f = 0; f < 500; f++) printf ".global f%d\n.type f%d, %%function\nf%d: .space 64\n.size f%d, 64\n", f, f, f, f }' >fw.s
	arm-none-eabi-gcc -nostdlib -Wl,-Ttext=0x8000000,-e,f0 fw.s -o fw.elf
	gen gmon n=500 seed=5 >in
	arm-none-eabi-gprof -b -p fw.elf in | grep ' f[0-9]*$' >flat
	counts() { symjoin fw.elf | aggr -k name -c count | awk 'NR > 1 { print $1, $3 }' | sort; }
	agree 'awk "{ printf \"%s %.0f\\n\", \$NF, \$3 * 100 }" flat | sort' 'gmondec in | counts'
	[ "$(wc -l <out)" -eq 500 ]
	agree 'awk "NF == 7 { print \$7, \$4 }" flat | sort' 'gmondec -C in | counts'
}
