#!/bin/sh
# Makes the samples in this folder again, and the logs in ../example. "make samples" runs it.
# usage: make.sh [NAME ...], for only those that remake() in ../samples/NAME.sh makes.
# Those under fw/ are real output of Renode and GCC for ../firmware, and need its tools.
set -eu
cd "$(dirname "$0")"
tests=${PWD%/*}
# shellcheck source=tests/helpers/samples.sh
. "$tests/helpers/samples.sh"

if [ $# -gt 0 ]; then
	for name; do (sample_load "$name" && remake); done
	exit
fi

sh ../firmware/make.sh fw
cp fw/arm-O2.elf fw.elf
cp fw/arm-O2.trace trace.bin
mv fw/arm-O2.dump metrics.dump
arm-none-eabi-nm -S fw.elf >fw.nm

# A DS-5 report of the first 1,500 instructions that Renode ran. The cycle counts are invented.
awk 'BEGIN { print "Record Type\tIndex\tAddress\tOpcode\tCycles\tDetail" }
/^0x/ && n < 1500 {
	cycles = $3 ~ /^(push|pop)/ ? 4 : $3 ~ /^(b|cb)/ ? 3 : $3 ~ /^(ldr|str)/ ? 2 : 1
	detail = $0
	sub(/^[^ ]+ +[^ ]+ +/, "", detail); sub(/[ \t]*(\[[a-z_]+( \(entry\))?\])?[ \t]*$/, "", detail); gsub(/\t/, " ", detail)
	printf "Instruction\t%d\tS:0x%s\t0x%s\t%d\t%s\n", n++, toupper(substr($1, 3, 8)), toupper($2), cycles, detail
}' fw/arm-O2.txt >trace.txt
head -n 600 fw/arm-O2.txt >fw/arm-O2-head.txt
rm fw/arm-O2.txt

# These are typed, after the forms that the manual describes.
printf '%s\n' '30    process names:' '        PID 1: kernel' '        PID 24: console' \
	'        PID 25: pddb' '        PID 27: vault' >build.log
printf '%s\r\n' 'add-symbol-file /build/DEBUG/fw.elf 0x0' \
	'Loading driver at 0x00000000000 EntryPoint=0x0000000005D fw.efi' >boot.log
printf '%s\n' 'Symbols from "/build/Timer.dll".' '  S:0x80001000 - S:0x80001FFF is .text' '' \
	'Low-level symbols in "Timer.dll":' 'S:0x80001000 TimerStart' 'S:0x80001100 TimerStop' >listing.txt
tr '|' '\t' >older.txt <<'END'
Record Type|Index|Address|0x + Opcode|Cycles|Detail|Branch|Condition Failure
Info|||||Tracing enabled||
Cycle Count|||||Cycle Count: 1,200 (Branch Packet)||
Function|0|S:0x80001000|||<Unknown>||
Instruction|0|S:0x80001000|0x2800|0|CMP      r0,#0|false|
Instruction|1|S:0x80001002|0xD001|0|BEQ      {pc}+6|true|fail
Instruction|2|S:0x80001004|0xF000F87C|0|BL       {pc}+0xfc|true|
Instruction|3|S:0x80001100|0x4770|0|BX       lr|true|
Cycle Count|||||Cycle Count: 7 (Atom Packet)||
Info|||||Exception: IRQ (14)||
Timestamp|||||Timestamp: 99||
Cycle Count|||||Cycle Count: 50 (I-Sync Packet)||
Instruction|4|S:?|0x?|3|Cannot access target memory|false|
END

for file in ../samples/*.sh; do
	(sample_load "$(basename "$file" .sh)" && remake)
done
