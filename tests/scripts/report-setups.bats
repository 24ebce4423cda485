# The setups of profpipe-report(7), copied out of the page and run.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

# copy_setup HEADING: the first display under that heading becomes the Makefile.
copy_setup() {
	sed -n "/^\.Ss $1/,/^\.Ed/p" "$root/man/profpipe-report.7" |
		sed '1,/^\.Bd/d; $d; s/\\&//g; s/\\(ti/~/g; s/\\(aq/'"'"'/g; s/\\e/\\/g' >Makefile
}

# bench FILE MICROSECONDS: a program that logs one call of that length, and notes that it ran.
bench() {
	printf '#!/bin/sh\necho %s >>ran\necho "[1.000000] START fft"\necho "[1.%06d] STOP fft"\n' "$1" "$2" >"$1"
	chmod +x "$1"
}

# firmware SED_SCRIPT: builds our RTOS firmware with that change. Its idle thread calls doze.
firmware() {
	sed -e "$1" -e 's/^static volatile uint32_t current.*/& static COUNTED void doze(void) { __asm__ volatile("wfi"); }/' \
		-e '/^idle(void)/,/^}/s/__asm__.*/doze();/' "$tests/firmware/rtos/rtos.c" >fw.c
	arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -O2 -g -ffreestanding -nostdlib -Wl,-n -T "$tests/firmware/fw.ld" fw.c -o fw.elf
	rm -f fw.log
}

@test "in an emulator, a slower function fails and is named first, and inlining or renaming it passes" {
	needs make qemu-system-arm arm-none-eabi-gcc arm-none-eabi-addr2line
	copy_setup Emulator
	firmware '' && exits 0 'make IDLE=idle baseline'
	has baseline.tsv scale && lacks baseline.tsv idle && lacks baseline.tsv doze
	exits 0 'qemudec fw.log | symjoin fw.elf | aggr' && has out doze

	firmware 's/return raw \* 33/__asm__ volatile("nop\\n nop\\n nop"); &/'
	fails 'make -s IDLE=idle check'
	gives 'grep "^|" profpipe-out/report.md | sed -n 3p | cut -d " " -f 2' scale
	[ "$(sed '/^<details/,$d' profpipe-out/report.md | wc -l)" -le 24 ]

	firmware '/^static COUNTED uint32_t$/{N;/scale/s/COUNTED/inline/;}'
	exits 0 'arm-none-eabi-nm fw.elf' && lacks out scale
	exits 0 'make IDLE=idle check' && has profpipe-out/new.tsv scale

	firmware 's/scale(/to_millivolts(/'
	exits 0 'make IDLE=idle check' && has out '1 new, 1 gone'
}

@test "on a board, each log is one run" {
	needs make
	copy_setup Board
	: >fw.elf && bench run-on-board 1000
	exits 0 'make -j 4 baseline check' && has out '7 runs'
	rm -r logs && bench run-on-board 1200
	fails 'make check' && has out FAIL
}

@test "on a shared machine, old and new take turns" {
	needs make
	copy_setup 'Shared machine'
	mkdir old new && bench old/bench 1000 && bench new/bench 1010
	exits 0 'make compare' && has out PASS && lacks out 'commit it'
	gives 'head -n 4 ran' old/bench new/bench old/bench new/bench
	bench new/bench 1200
	fails 'make compare' && has profpipe-out/report.md FAIL
}
