# The setups of profpipe-report(7), copied out of the page and run.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

# display HEADING: the first display under that heading.
display() {
	sed -n "/^\.S[sh] $1/,/^\.Ed/p" "$root/man/profpipe-report.7" |
		sed '1,/^\.Bd/d; $d; s/\\&//g; s/\\(ti/~/g; s/\\(ha/^/g; s/\\(aq/'"'"'/g; s/\\e/\\/g'
}

copy_setup() { display "$1" >Makefile; }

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

@test "in an emulator, a trap or an early end fails the check and the budget, and threads may stand anywhere" {
	needs make qemu-system-arm arm-none-eabi-gcc arm-none-eabi-addr2line
	copy_setup Emulator
	printf '%s\n' 'name=filter max<=500' 'name=checksum max<=2000' >limits
	make='make -s IDLE=idle PROFPIPE_BUDGET=limits'
	longer='s/i < 4; i++/i < 20; i++/'
	leave='__asm__ volatile("movs r0, #0x18\\n ldr r1, =0x20026\\n bkpt 0xab");'
	trap='s/^\tcalls.current..N_filter.++;/& if (ticks > 110) __builtin_trap();/'
	firmware "$longer" && exits 0 "$make baseline check" && lacks profpipe-out/report.md Warnings

	for period in 493 498 503; do
		firmware "$longer; s/PERIOD 499/PERIOD $period/" && exits 0 "$make check"
	done

	# Even so late that hardly any work is lost, and though the handler reports success.
	firmware "$longer; $trap; s/^void reset(void);/& static void fault(void) { $leave }/; s/{reset, /&[2] = fault, /"
	fails "$make check" 'the handler of HardFault never returned'
	has out 'the firmware trapped' && has out 'FAIL: limits: 1 broken'

	# With no handler the CPU locks up and QEMU aborts, and its log fails too.
	ulimit -c 0
	firmware "$longer; $trap" && fails "$make check" Lockup
	sed 's/<.dev.null/& || true/' Makefile >lax && fails "$make -f lax check"
	has out 'the firmware trapped' && has out 'FAIL: limits: 1 broken'

	echo 'name=filter count>=30' >limits
	firmware "$longer; s/^\t\tsink = filter();/& if (i == 9) $leave/" && fails "$make check"
	has out 'FAIL: 1 hung' && has profpipe-out/report.md 'may have ended early' && has out 'FAIL: limits: 1 broken'
}

@test "in an emulator, the measure self still runs, with or without calls, and the two baselines compare" {
	needs make qemu-system-arm arm-none-eabi-gcc arm-none-eabi-addr2line
	copy_setup Emulator
	export PROFPIPE_KEYS=name PROFPIPE_GATE='-d 0.1%'
	sed 's/= callers/= self/' Makefile >old && mv old Makefile
	short="PROFPIPE_DECODE='qemudec | symjoin fw.elf | pcthreads | evgrep track!~idle name!=idle | srcjoin fw.elf'"
	firmware '' && exits 0 "make $short baseline check"
	exits 0 'make IDLE=idle check' && has out 'PASS: 0 slower' && lacks out faster && lacks out gone
	firmware 's/return raw \* 33/__asm__ volatile("nop\\n nop\\n nop"); &/'
	fails "make $short check" && has out FAIL
	fails 'make IDLE=idle check' && has out FAIL
}

@test "a piped emulator gives the same baseline with no log, and fails if QEMU fails or times out" {
	needs make timeout qemu-system-arm arm-none-eabi-gcc arm-none-eabi-addr2line
	copy_setup Emulator
	firmware '' && exits 0 'make IDLE=idle baseline' && rm fw.log
	{ display 'Piped emulator' && display Emulator | grep -e ^IDLE -e ^export -e _MEASURE -e ^include -e ^.DELETE; } >Makefile
	exits 0 'make IDLE=idle check' && has out 'PASS: 0 slower' && lacks out faster && lacks out gone
	[ ! -e fw.log ]

	rm calls.tsv
	sed 's/mps2-an385/no-such-board/' Makefile >broken
	fails 'make -s -f broken IDLE=idle check' 'QEMU ended with status 1'
	has console.txt 'unsupported machine'

	# With -S the firmware never starts.
	sed 's/KILL 60 qemu-system-arm/KILL 1 qemu-system-arm -S/' Makefile >hung
	fails 'make -s -f hung IDLE=idle check' 'QEMU ended with status 137'
	[ ! -e calls.tsv ]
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

# copy_checks HEADING ...: those benchmarks in one Makefile, with the emulator's rule.
copy_checks() {
	for heading; do
		copy_setup "$heading" && cat Makefile
	done >checks
	copy_setup Emulator && sed -n '/^include/,$p' Makefile >>checks && mv checks Makefile
}

# recording OPTION ...: periods of 10 ms. control responds in 405 us, or in 2935 when it is inverted.
recording() { mkdir -p logs && gen sysview "$@" >logs/1.SVDat; }

@test "one Makefile checks a deadline, the stacks and the response times, and names what broke each" {
	needs make qemu-system-arm arm-none-eabi-gcc
	copy_checks "A function's deadline" "Each thread's stack" "Each task's response time"
	# filter's 16 rounds have 13 to 20 instructions each, which is 3 to 10 us at 64 MHz.
	echo 'name=filter max<=10us' >time.txt
	echo 'name=cpu0/sensor max<=128' >stack.txt
	echo 'name=control max<=1ms' >jobs.txt
	firmware '' && recording n=10 inverted=99
	exits 0 'make -s baseline check' && has out 'PASS: 4 of 4' && lacks profpipe-out/report.md Warnings

	firmware 's/return raw \* 33/__asm__ volatile(".rept 40\\n nop\\n .endr"); &/'
	fails 'make -s check' && has out '1 of 4 benchmarks failed: time'
	grep -q 'filter .* us  *broken' out

	firmware 's/^\tuint32_t sum = 0;/& volatile char buffer[128]; buffer[0] = 0;/'
	fails 'make -s check' && has out '1 of 4 benchmarks failed: stack'
	grep -q 'sensor .* larger' out
	grep -q 'sensor .* broken' out

	firmware 's/^\tuint32_t sum = 0;/& volatile char buffer[1 + ticks % 64]; buffer[0] = 0;/'
	fails 'make -s check' && has out 'FAIL: 1 missing' && has out 'FAIL: limits: 0 broken, 1 missing'
	has profpipe-out/report.md 'could not be followed in filter'

	firmware '' && recording n=10 inverted=7
	fails 'make -s check' && has out '2 of 4 benchmarks failed: jobs, missed'
	grep -q 'control  *405 us  *2.94 ms .* slower' out
}

@test "a task's deadline needs no baseline" {
	needs make
	copy_checks "A task's deadline"
	echo 'name=control max<=1ms' >jobs.txt
	recording n=10 inverted=99 && exits 0 'make -s check'
	recording n=10 inverted=7 && fails 'make -s check'
	grep -q 'control .* 2.935 ms  *broken' out
}

@test "more missed deadlines fail though the worst is the same, and a shorter recording passes" {
	needs make
	copy_checks "Each task's response time"
	echo 'name=control max<=3ms' >jobs.txt
	recording n=20 inverted=7 && exits 0 'make -s baseline check'
	recording n=19 inverted=7 && exits 0 'make -s check'
	# sed repeats the late job.
	fails 'make -s check PROFPIPE_DECODE_jobs="sysviewdec | taskjobs | sed /job=7.latency.*turns=2/p"' && has out '1 of 2 benchmarks failed: missed'
}

@test "a long first job does not hide the others' response times" {
	needs make
	copy_checks "Each task's response time"
	echo 'name=control max<=405us' >jobs.txt
	recording n=5 inverted=1 && exits 0 'make -s baseline check'
}

@test "code size fails when a function grows, or the sum breaks its limit" {
	needs make arm-none-eabi-gcc arm-none-eabi-nm
	copy_checks 'CODE SIZE'
	# sized BYTES: f has that size and an alias, g has 100 bytes, and data is not code.
	sized() {
		printf '%s\n' "f: h: .space $1" 'g: .space 100' ".size f, $1" ".size h, $1" '.size g, 100' \
			.data 'd: .space 64' '.size d, 64' >fw.s
		arm-none-eabi-gcc -c fw.s -o fw.elf
	}
	echo 'name=(all) total<=332B' >size.txt
	sized 200 && quiet 'make baseline check'
	sized 232 && quiet 'make check'
	sized 233 && fails 'make check' && has out '1 broken' && has out larger
}

# project: a repository with the emulator's setup, for a log of calls that is its own source.
project() {
	export HOME=$PWD GIT_CONFIG_NOSYSTEM=1
	git config --global user.name test && git config --global user.email test@example.invalid
	git init -q project && cd project && git checkout -q -b main
	display Emulator | sed -n '/^PROFPIPE_MEASURE/,/^include/p' >gate.mk
	printf '%s\n' 'PROFPIPE_LOGS = calls' 'PROFPIPE_DECODE = cat' 'PROFPIPE_PICTURES = flameplot' 'include gate.mk' >Makefile
	costs 1000 1000 && exits 0 'make baseline'
	git add Makefile gate.mk calls baseline.tsv && git commit -qm start
}

# costs F G: those of two functions, whose rows are neighbours in the baseline.
costs() { { span 0 "$1" f && span 10000 1000 other && span 20000 "$2" g; } >calls; }

@test "branches that change neighbouring functions and renew the baseline merge, to the right baseline" {
	needs make git
	project
	git checkout -q -b f && costs 2000 1000 && exits 0 'make baseline' && git commit -qam f
	git checkout -q main && costs 1000 3000 && exits 0 'make baseline' && git commit -qam g
	exits 0 'git merge --no-edit f'
	exits 0 'make check' && has out '6.00 us to 6.00 us'
	cmp baseline.tsv profpipe-out/new.tsv
}

@test "rises that each pass show as creep since a tag" {
	needs make git
	project && git tag v1.0
	for cost in 1040 1080; do
		costs $cost 1000 && exits 0 'make check baseline' && git commit -qam $cost
	done
	exits 1 "$(display 'Slow creep')"
	grep -q '^f.*1000.*1080.*slower' out
}

# job HEADING: runs the shell of that job, with the lines in $before_check, and with no profpipe on
# PATH. Packages are not installed, and the tarball installs the programs that are under test.
job() {
	mkdir -p ../stubs ../profpipe-0
	printf '#!/bin/sh\n' >../stubs/apt-get && printf '#!/bin/sh\n"$@"\n' >../stubs/sudo && chmod +x ../stubs/*
	built=$(dirname "$(command -v spanplot)")
	printf 'install: ; $(MAKE) -C "%s" -o all install BUILD="%s" DESTDIR=\n' "$root" "$built" >../profpipe-0/Makefile
	tar -czf ../profpipe.tar.gz -C .. profpipe-0
	rm -rf ../.local ../step.* profpipe-out && : >../path && : >../summary
	display "$1" | awk '
		{ depth = match($0, /[^ ]/) }
		depth < 7 || /^      - / || /^        [a-z]/ { inside = 0 }
		inside && /make check/ { print ENVIRON["before_check"] >file }
		inside { print >file }
		/(run:|-) \|$/ { inside = 1; file = "../step." ++steps }'
	local result=0 bare
	bare=$HOME/stubs:$(printf '%s\n' "$PATH" | tr : '\n' | grep -vxF "$built" | paste -s -d : -)
	for step in ../step.*; do
		PATH=$(tr '\n' : <../path)$bare TARBALL=file://$HOME/profpipe.tar.gz GITHUB_PATH=../path \
			GITHUB_STEP_SUMMARY=../summary bash -e "$step" || result=$?
	done
	return "$result"
}

@test "each CI job installs profpipe, compares with the baseline or the merge base, and keeps the pictures" {
	needs make git curl tar gzip
	project
	# main moves on to the cost that the branch will have, so only the merge base fails it.
	git branch change && costs 2000 1000 && git commit -qam later && git checkout -q change
	costs 2000 1000 && exits 0 'make baseline' && git commit -qam slower
	for server in GitLab GitHub; do
		git checkout -q baseline.tsv
		exits 0 "job $server" && has out PASS
		fails "BASE=main before_check=\$(display 'The merge base') job $server" && has out 'FAIL: 2 slower'
		has profpipe-out/report.md '](flameplot.svg)'
		gives "shopt -s globstar && ls \$(display $server | sed -n 's/^[ -]*profpipe-out/profpipe-out/p')" \
			profpipe-out/flameplot.svg profpipe-out/report.md
	done
	has ../summary '**FAIL**'
}
