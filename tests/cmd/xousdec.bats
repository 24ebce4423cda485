# shellcheck disable=SC2016,SC2154
load ../helpers/common

# record FILE PID META INDEX LINE TICKS
record() { bytes "4:$(($1 << 29 | $2 << 24 | $3 << 21 | $4 << 13 | $5))" "4:$6"; }

@test "starts, stops and marks, with their names" {
	{ record 1 25 1 7 100 5 && record 3 31 0 255 8191 6 && record 1 25 2 7 120 9; } >in
	gives 'xousdec in' \
		'50 start - - - ns - 1 - pddb services/pddb/src/backend/dictionary.rs[7] - line=100;index=7' \
		'60 mark - - - ns - 1 - pid31 fid3:8191 - line=8191;index=255' \
		'90 stop - - - ns - 1 - pddb services/pddb/src/backend/dictionary.rs[7] - line=120;index=7'
}

@test "the counter is unwrapped before it is scaled" {
	{ record 0 1 1 0 1 4294967290 && record 0 1 2 0 2 4; } >in
	gives 'xousdec in | cut -f 1' 42949672900 42949673000
	gives 'xousdec -m 3 in | cut -f 1' 1431655763333 1431655766667
}

@test "only a record of all zeros is padding" {
	bytes 4:0 4:7 4:0x1000000 4:9 8:0 8:0 >in
	gives 'xousdec -x stop=24 in | cut -f 1,2,10,11,13' '70 start - block -' '90 stop - block -'
	bytes 8:0 8:0 >in
	fails 'xousdec in' 'only zeros'
}

@test "-x makes attrs of fields, and marks where there is no stop" {
	bytes 4:0x0305 4:1 >in
	gives 'xousdec -x data=15:8,key=7:0 in | cut -f 2,11,13' 'mark 0x305 data=3;key=5'
	for fields in stop=25:24 a=32 a=1:2 name=3 a=1,a=2 a; do
		fails "xousdec -x $fields in" "-x '$fields'"
	done
}

@test "a log with no START gets a hint about -x" {
	warns 'xousdec "$data/aes.bin"' '-x stop=24'
}

@test "a stuck counter, a conflict and an undefined meta are warned of" {
	{ record 0 1 1 0 1 5 && record 0 1 2 0 2 4294967295; } >in
	warns 'xousdec in' saturated
	{ record 0 1 1 0 1 5 && record 0 1 2 0 2 77 && record 0 1 0 0 3 77; } >in
	warns 'xousdec in' saturated
	{ record 0 1 1 0 1 5 && bytes 4:0xffffffff 4:6 && record 0 1 5 0 1 7; } >in
	warns 'xousdec in | cut -f 2' conflict 'undefined meta'
	is start mark mark
}

@test "nothing is timed by a stuck counter" {
	spans='spanpair | awk "\$2 == \"span\" { print \$3, \$9 }"'
	# It sticks 2^32 - 1 ticks after a flush at 100, and another flush frees it.
	for entry in 1:10 2:100 1:200 2:99 1:99 2:150 1:160 2:165; do record 0 1 "${entry%:*}" 0 1 "${entry#*:}"; done >in
	warns "xousdec in | $spans" saturated
	is '900 -' '50 xous#2'
	{ record 0 1 1 0 1 5 && record 0 1 2 0 2 4294967295; } >in
	warns 'xousdec in | cut -f 2' saturated
	[ "$(grep -c stop out)" -eq 0 ]
	warns "xousdec in | spanpair | grep -c open=$(((4294967295 - 5) * 10))" saturated
	is 1
	{ record 0 1 1 0 1 5 && record 0 1 2 0 2 77 && record 0 1 0 0 3 77; } >in
	warns "xousdec in | $spans" saturated
	[ ! -s out ]
	quiet "xousdec -m 1 in | $spans"
	is '72000 -'
	# Just after a wrap, the counter has not run for long enough to stop.
	for entry in 1:4294967290 2:4 1:4 2:9; do record 0 1 "${entry%:*}" 0 1 "${entry#*:}"; done >in
	gives "xousdec in | $spans" '100 -' '50 -'
	# Ticks that were shared from the start prove nothing later.
	for entry in 1:5 2:5 1:3000000000 2:3000000000 0:3000000001; do record 0 1 "${entry%:*}" 0 1 "${entry#*:}"; done >in
	gives "xousdec in | $spans" '0 -' '0 -'
}

@test "a stuck counter shows with one record, or with a prescaler" {
	spans='spanpair | awk "\$2 == \"span\" { print \$3, \$9 }"'
	# After a flush at 100 it sticks at 99. At 98 it was still running.
	log() { for entry in 1:10 2:100 1:200 "2:$1" 1:160 2:165; do record 0 1 "${entry%:*}" 0 1 "${entry#*:}"; done >in; }
	log 99
	warns "xousdec in | $spans" saturated
	is '900 -' '50 xous#2'
	warns "xousdec -m 1 in | $spans" saturated
	is '90000 -' '5000 xous#2'
	log 98
	gives "xousdec in | $spans" '900 -' "$(((4294967296 + 98 - 200) * 10)) -" '50 -'
}

@test "no more than a full FIFO lies between a flush and a stuck record" {
	log() { bytes "$(awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++) print "4:0x200000 4:" 100 + 2 * i }')" 4:0x400000 4:99 >in; }
	log 4097 && warns 'xousdec in' saturated
	log 4098 && quiet 'xousdec in'
}

@test "a narrow code is read with -x and a slower -m" {
	# With 24 bits, the counter's low byte is above the code. The block takes 0x500 ticks.
	bytes 8:0x0312000007 8:0x0812800007 >in
	gives 'xousdec -m 0.390625 -x stop=23,id=7:0 in | spanpair | cut -f 3' 12800
}

@test "a counter may stick twice" {
	for entry in 1:10 2:100 1:200 2:99 1:99 2:150 1:160 2:165 1:200 2:149 1:149 2:170 1:180 2:187; do
		record 0 1 "${entry%:*}" 0 1 "${entry#*:}"
	done >in
	warns 'xousdec in | spanpair | awk "\$2 == \"span\" { print \$3, \$9 }"' saturated
	is '900 -' '50 xous#2' '70 xous#3'
}

@test "-p and -f name processes and files" {
	record 2 24 1 0 1 5 >in
	echo 'console 2 src/my file.rs' >files
	gives 'xousdec -p "$data/build.log" -f files in | cut -f 10,11' 'console src/my file.rs[0]'
	record 0 7 1 0 1 5 >in
	gives 'xousdec in | cut -f 10' early_settings
	gives 'xousdec -p "$root/scripts/xous-pids-2022.txt" in | cut -f 10' keyboard
	fails 'xousdec -p files in' 'build log'
}

@test "lists of PIDs and files as people save them" {
	same='title unended upper trailing' untidy "$data/build.log" 'xousdec -p in "$data/run1.bin"'
	printf 'pddb\t0\tmain.rs\nvault\t1\tactions.rs\n' >files
	same='unended spaces trailing' untidy files 'xousdec -f in "$data/run1.bin"'
}

@test "the key bit that takes longer shows in p50" {
	gives 'xousdec -x stop=24,databit=15:8,keybit=7:0 "$data/aes.bin" | spanpair | aggr -k keybit -c p50 | topn -b p50 2' \
		'keybit unit p50' '5 ns 41200' '0 ns 41000'
}

@test "small codes that spell a Renode header are still a Xous log" {
	bytes 4:1 4:1000 4:2 4:12345 4:3 4:20000 >in
	gives 'xousdec -x id=7:0 in | cut -f 1,13' '10000 id=1' '123450 id=2' '200000 id=3'
}

@test "a rate in Hz is warned of" {
	warns 'xousdec -m 100000000 "$data/run1.bin"' 'in MHz'
}
