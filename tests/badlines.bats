# With -l, the decoders of text skip bad lines.
# shellcheck disable=SC2016,SC2154
load helpers/common

@test "DS-5: bad lines are counted, and each stretch of them is one gap" {
	tsv 'Address Cycles' 'S:0x1g 1' 'S:0x10 2' 'S:0x12 x' 'S:0x14' '"S:0x16 1' 'S:0x18 1 1' 'S:0x1a 3' junk >in
	fails 'ds5dec in' in:2: && lacks out sample
	warns 'ds5dec -l in | cut -f 1-3,7,11' "in:2: 6 bad lines are skipped; the first: 'S:0x1g'"
	is '0 mark - - gap' '0 sample 2 0x10 -' '2 mark - - gap' '2 sample 3 0x1a -' '5 mark - - gap'
}

@test "DS-5: a bad opcode in a report with no header is skipped" {
	tsv 'S:0x10 0xbf00 nop' 'S:0x12 0xb?f nop' 'S:0x14 0xbf00 nop' >in
	gives 'ds5dec -l in | cut -f 2,7' 'sample 0x10' 'mark -' 'sample 0x14'
}

@test "DS-5: a lost Function row does not leave the old name in force" {
	printf '%s\n' Address,Opcode,Detail S:0x10,,f S:0x10,0xbf00,nop S:0xg,0xbf00,nop S:0x14,0xbf00,nop \
		S:0xg,,g S:0x20,0xbf00,nop >in
	gives 'ds5dec -l in | cut -f 11' f gap f gap -
}

@test "DS-5: the count of a lost instruction goes to no other" {
	printf '%s\n' Address,Cycles,Detail S:0x10,,nop S:0xg,,nop ',,Cycle Count: 9 (Atom Packet)' S:0x14,1,nop >in
	gives 'ds5dec -l in | grep sample | cut -f 1,3,7' '0 0 0x10' '9 1 0x14'
}

@test "Renode: bad lines are counted, and each stretch of them is one gap" {
	printf '%s\n' 0x10 0x1g 'uart: hello' '0x14: 0xbf0' 0x16 junk >in
	fails 'retracedec in' in:2:
	warns 'retracedec -l in | cut -f 1,7,11' 'in:2: 4 bad lines are skipped'
	is '0 0x10 -' '1 - gap' '1 0x16 -' '2 - gap'
}

@test "TIDL: bad and repeated lines change nothing else" {
	awk '1; NR == 3 { print "junk" } NR == 7 { print } NR == 9 { print "12,EOP:PFW:End,x" }' "$data/timestamp.log" >in
	agree 'tidldec "$data/timestamp.log"' 'tidldec -l in'
	has err 'in:4: 3 bad lines are skipped'
}

@test "TIDL: a frame that lost a whole component has no total" {
	printf '%s\n' 0,EO1:PFSA:Start,1 0,EO1:PFW:End,2 junk junk \
		1,EO1:PFSA:Start,5 1,EO1:PFW:End,6 1,EO2:PFSA:Start,7 1,EO2:PFW:End,9 >in
	warns 'tidldec -l in | spanpair | cut -f 3,9,11 | grep frame' 'frame 0 is unfinished' && is '4000 1 frame'
}

@test "TIDL: a joined log does not finish the first one's frame" {
	printf '0,EO1:%s\n' PFSA:Start,1 PFSA:End,2 PFSA:Start,101 PFSA:End,102 PFW:Start,103 PFW:End,104 >in
	warns 'tidldec -l in | cut -f 1,11' '4 bad lines' joined && is '0 eo1:pfsa' '1000 eo1:pfsa'
}

@test "skipping every line does not hide a file of another kind" {
	tsv 'Address Cycles' 'S:0x10 1' | ds5dec >events
	fails 'ds5dec -l -c Address,Cycles events' 'it looks like'
}

@test "-l is advised only when it was not given" {
	for pair in retracedec:trace.bin renodedec:metrics.dump; do
		file=$data/${pair#*:}
		head -c $(($(wc -c <"$file") - 1)) "$file" >short
		fails "${pair%:*} short" '(-l makes this a warning)'
		warns "${pair%:*} -l short" killed && lacks err '-l '
	done
}
