# In fw.elf, clamp is at 0x40, fib at 0x60 and checksum at 0x100.
# shellcheck disable=SC2016,SC2034,SC2154
load ../helpers/common

export ADDR2LINE=$tests/tools/fake-addr2line OBJDUMP=$tests/tools/fake-objdump
unset CXXFILT ADDR2LINE_TIMEOUT
list='pclist "$data/fw.elf"'

answers() { printf '%s\n' "$@" >answers; }
squeezed() { awk '{ $1 = $1 } 1'; }
ran() { grep % | squeezed; }
titles() { sed -n 's/, [0-9.]*% of the input//p'; }
old() { touch -t 200001010000 "$@"; }
real() { needs "$@" && ADDR2LINE=${1%-*}-addr2line && unset OBJDUMP; }

# build COMPILER FLAG ...: links at 0, and writes a sample of one cycle for each instruction.
build() {
	printf 'ENTRY(start) SECTIONS { .text 0 : { LONG(0) LONG(0) *(.text*) } }\n' >zero.ld
	"$@" -mcpu=cortex-m3 -mthumb -O2 -nostdlib -ffunction-sections -Wl,--gc-sections -T zero.ld -o fw.elf
	# shellcheck disable=SC2046
	at $(arm-none-eabi-objdump -d fw.elf | awk '/^ *[0-9a-f]*:/ && !/\.word/ { sub(/:/, ""); print "0x" $1 }') >in
}

@test "a line's cost is the sum of its instructions, wherever they are" {
	answers '0x60|fib|a.c:2' '0x62|leaf|a.c:1|fib|a.c:2' '0x64|fib|a.c:2' '0x66|fib|a.c:3'
	printf '\357\273\277one\r\n\t two\tx\r\nthree' >a.c && old a.c
	at 0x60 0x62 0x64 0x65 0x64 0x100 0x9000 0x9000 >in
	quiet "$list fib in | ran"
	is 'fib: 5 cycles, 62.5% of the input' '1 20.0% # a.c:1 one' '4 80.0% ##### a.c:2 two x' \
		'1 20.0% ## 60 nop' '1 20.0% ## 62 nop' '3 60.0% ##### 64 nop'
	gives "$list fib in | squeezed | grep three" 'a.c:3 three' 'a.c:3 three'
	agree "$list fib in" 'at 0x1060 0x1062 0x1064 0x1064 0x1064 0x0 0x0 0x0 | pclist "$data/fw.elf+0x1000" fib'
}

@test "an inlined function is shown wherever it ran, without the code around it" {
	answers '0x62|leaf|a.c:1|fib|a.c:5' '0x66|deep|a.c:2|leaf|a.c:1|fib|a.c:5' '0x102|leaf|a.c:1|checksum|a.c:9' \
		'0x42|leaf|a.c:1|clamp|a.c:7'
	warns "at 0x60 0x62 0x102 0x102 0x102 | $list leaf | squeezed" 'cannot read a.c' -I
	is 'leaf: 4 cycles, 80.0% of the input' 'inlined in fib, checksum' '' 'cycles share by line' '4 100.0% ##### a.c:1' a.c:2 '' \
		'cycles share inlined in fib' a.c:1 '1 25.0% ## 62 nop' ... a.c:2 '66 nop' '' \
		'cycles share inlined in checksum' a.c:1 '3 75.0% ##### 102 nop'
}

@test "a loop's cost is the sum from a backward branch's target to the branch, costliest first" {
	answers '0x66|fib|a.c:2' '0x68|fib|a.c:1'
	printf 'outer\ninner\n' >a.c && old a.c
	# After the two loops: a call, a tail call, a forward branch, and a loop that never ran.
	printf '%s:\t%s\n' 60 nop 62 nop 64 nop 66 'bne a0,a1,64 <fib+0x4>' 68 'bne.w 0x62 <f(a, b)+0x2>' \
		6a 'bl 60 <fib>' 6c 'b.n 40 <clamp>' 6e 'beq.n 70 <fib+0x10>' 70 'b.n 6e <fib+0xe>' >code
	printf '#!/bin/sh\ncat code\n' >dump && chmod +x dump && OBJDUMP=./dump
	for addr in 0x60 0x62 0x64 0x66 0x64 0x66 0x68 0x6a 0x6c 0x6e; do
		kind=sample module=- span 0 500 -
	done >in
	# Of ten instructions at 500 ns, the outer loop has six and the inner one four.
	gives "$list fib in | sed '/by line/,\$d' | squeezed | grep ." 'fib: 5.00 us, 100.0% of the input' \
		'time share by loop' '3.00 us 60.0% 62-68 a.c:1 outer' '2.00 us 40.0% 64-66 a.c:2 inner'
	quiet "at 0x60 0x64 | $list fib" && lacks out 'by loop'
}

@test "with no function, the loops of all are ranked, and hold only what is on the way round" {
	answers '0x42|clamp|a.c:1' '0x64|fib|a.c:2' '0x6c|fib|a.c:3'
	printf 'one\ntwo\nthree\n' >a.c && old a.c
	# The loop from 60 to 6c jumps over another. 6e to 72 is a jump back to a shared return.
	printf '%s:\t%s\n' 40 nop 42 'bne.n 40 <clamp>' 44 'bx lr' 60 'b.n 68 <fib+0x8>' 62 nop 64 'bne.n 62 <fib+0x2>' \
		66 'bx lr' 68 nop 6a 'bxeq lr' 6c 'bne.n 60 <fib>' 6e 'pop {pc}' 70 nop 72 'b.n 6e <fib+0xe>' >code
	printf '#!/bin/sh\ncat code\n' >dump && chmod +x dump && OBJDUMP=./dump
	for addr in 0x40 0x42 0x40 0x42 0x40 0x42 0x60 0x68 0x6a 0x6c 0x62 0x64 0x70 0x70 0x70 0x70 0x70 0x70 0x72 0x6e; do
		kind=sample module=- span 0 500 -
	done >in
	# Of 20 instructions at 500 ns, fib has 14, but its loops have four and two, and clamp's six.
	gives "$list <in | squeezed | grep ." '(all): 10.0 us' 'time share by loop' '3.00 us 30.0% 40-42 clamp a.c:1 one' \
		'2.00 us 20.0% 60-6c fib a.c:3 three' '1.00 us 10.0% 62-64 fib a.c:2 two'
	gives "$list fib in | grep -c '%  *[0-9a-f]*-'" 2
	rm a.c
	gives "tsv '- sample 3 3 3 samples 0x41 1 - - - - bin=2' | $list | ran" '3 100.0% 40-42 clamp a.c:1'
	quiet "at 0x44 | $list" && has out 'no loop'
}

@test "a loop around a switch has all its cases, with GNU's objdump and LLVM's" {
	needs llvm-objdump
	real arm-none-eabi-gcc arm-none-eabi-objdump
	cat >a.s <<-'END'
		.syntax unified; .thumb; .global start; .type start, %function
		start: bl case; .byte 1, 2; bx lr; nop; bne start; bx lr; .size start, . - start
		.type other, %function
		other: tbb [pc, r0]; .byte 1, 2; bx lr; nop; bne other; case: bx lr; .size other, . - other
	END
	build arm-none-eabi-gcc -g a.s
	grep -v -e '0xc[^0-9a-f]' -e 0x1c in >code # without the tables, each range has four instructions
	for OBJDUMP in arm-none-eabi-objdump llvm-objdump; do
		gives "OBJDUMP=$OBJDUMP pclist fw.elf <code | ran | cut -d ' ' -f 1,3,4" '4 8-12 start' '4 18-22 other'
	done
}

@test "each instruction has aggr's cost, with GNU's objdump and LLVM's, on Arm and RISC-V" {
	needs llvm-objdump riscv64-unknown-elf-objdump
	real arm-none-eabi-objdump
	for pair in arm:arm-none-eabi riscv:riscv64-unknown-elf; do
		cp "$data/fw/${pair%:*}-O2.elf" fw.elf && ADDR2LINE=${pair#*:}-addr2line
		retracedec "$data/fw/${pair%:*}-O2.trace" >in
		for tool in '' llvm-objdump; do
			agree 'symjoin fw.elf <in | evgrep name=fib | aggr -k addr -c self | awk "NR > 1 { print \$1, \$3 }" | sort' \
				"OBJDUMP=$tool pclist fw.elf fib in | sed '1,/ in fib/d' | tr -d '#,' | awk '/%/ && \$2 ~ /%/ { print \"0x\" \$3, \$1 }' | sort"
		done
	done
}

@test "statics of one name are listed apart, clones together, and discarded lines not at all" {
	real arm-none-eabi-gcc arm-none-eabi-objdump
	cat >a.c <<-'END'
		volatile int v;
		void unused(void) { for (int i = 0; i < v; i++) v = v * v + v / 3 + v / 5 + v * i + v / 7; }
		static __attribute__((noipa)) void step(void) { v = 1; }
		static __attribute__((noinline)) void put(int x, int y) { v = x; v = y; }
		void other(void);
		void start(void) { step(); other(); put(7, v); put(7, v); }
	END
	printf 'static __attribute__((noipa)) void step(void) { }\nvoid other(void) { step(); }\n' >b.c
	build arm-none-eabi-gcc -g a.c b.c
	gives 'pclist fw.elf step in | titles | cut -d " " -f 1' a.c:step: b.c:step:
	gives 'pclist fw.elf b.c:step in | titles' 'b.c:step: 1 cycles' # its bx lr
	quiet 'pclist fw.elf a.c:step in' && has out 'a.c:3  static' && lacks out a.c:2
	clone=$(arm-none-eabi-nm fw.elf | sed -n 's/.* put\./put./p')
	agree 'pclist fw.elf put in' "pclist fw.elf $clone in" && has out "in $clone"
	fails 'pclist fw.elf unused in' 'has no function unused'
	build arm-none-eabi-gcc a.c b.c
	warns 'pclist fw.elf b.c:step in' 'build it with -g' && has out 'bx      lr' && lacks out 'by line'
}

@test "a C++ function may be named in part, in full or mangled" {
	real arm-none-eabi-g++ arm-none-eabi-objdump c++filt
	cat >a.cc <<-'END'
		#define KEPT __attribute__((noipa))
		namespace dsp {
		KEPT int scale(int x) { return x + 1; }
		KEPT int scale(char x) { return x + 2; }
		KEPT int rescale(int x) { return x + 3; }
		template <class T> KEPT T twice(T x) { return x + x; }
		}
		extern "C" int start(int x) { return dsp::scale(x) + dsp::scale('a') + dsp::rescale(x) + dsp::twice(x); }
	END
	build arm-none-eabi-g++ -g -fno-exceptions a.cc
	gives 'pclist fw.elf scale in | titles | sed "s/: .*//"' 'dsp::scale(int)' 'dsp::scale(char)'
	for name in 'scale(char)' 'dsp::scale(char)' _ZN3dsp5scaleEc; do
		gives 'pclist fw.elf "$name" in | titles' 'dsp::scale(char): 2 cycles'
	done
	gives 'pclist fw.elf twice in | titles' 'int dsp::twice<int>(int): 2 cycles'
}

@test "-I finds source that has moved, and one that is newer than the build is named" {
	answers '0x60|fib|/ci/src/a.c:1' '0x62|fib|C:\ci\src\a.c:1' '0x64|fib|/dev/zero:1'
	mkdir -p here/src && echo right >here/src/a.c && echo wrong >here/a.c
	cp "$data/fw.elf" . && at 0x60 0x62 >in
	warns 'pclist -I here fw.elf fib in | grep -c right' 'cannot read /dev/zero' && is 4
	lacks err newer
	old fw.elf
	warns 'pclist -I here fw.elf fib in' 'a.c is newer than fw.elf'
}

@test "names stay text, source cannot drive the terminal, and lines fit it" {
	answers '0x60|-a "b" $(c)|it'"'"'s a.c:1|fib|a.c:1'
	printf '\033[2J\302\233 %0200d\n' 0 >"it's a.c"
	at 0x60 >in
	for elf in '-a "b" $(c).elf' @elf; do
		cp "$data/fw.elf" "./$elf"
		quiet 'pclist -- "$elf" "-a \"b\" \$(c)" in' && has out '\x1b[2J\xc2\x9b 000'
	done
	on_terminal "COLUMNS=80 pclist @elf fib in 2>/dev/null" && has out 0...
	awk 'length > 80 { exit 1 }' out
	real arm-none-eabi-objdump
	for elf in '-a "b" $(c).elf' @elf; do
		exits 0 'pclist -- "$elf" fib in' && has out push
	done
}

@test "a function that is absent or never ran, and input of no use, say what to do" {
	at 0x60 >in
	fails "$list fob in" 'has no function fob' 'srcjoin | aggr'
	fails "$list clamp in" 'clamp never ran' 'srcjoin | aggr'
	fails "at 0x9000 | $list fib" 'file@addr'
	fails "span 0 1 fib | $list fib" 'no samples with addresses'
	fails "{ cat in; kind=sample addr=0x60 span 0 1 -; } | $list fib" 'evgrep unit=ns'
	fails 'pclist "$data/fw.nm" fib in' 'give the ELF file'
	fails "$list '' in" 'name an ELF file'
	fails "at 0x9000 | $list" 'file@addr'
}

@test "a missing or failing objdump or addr2line is named, and nothing is listed" {
	at 0x60 >in
	fails "OBJDUMP=./none $list fib in" './none was not found' OBJDUMP
	fails "OBJDUMP=false $list fib in" 'false exited with status 1' OBJDUMP
	fails "OBJDUMP=true $list fib in" 'listed no instructions'
	[ ! -s out ]
	fails "ADDR2LINE=./none $list fib in" './none was not found' ADDR2LINE
}

@test "a stale ELF file is refused, with or without opcodes; a histogram's bin is no sign of one" {
	fails 'retracedec "$data/fw/arm-O2.trace" | pclist "$data/fw/arm-O0.elf" fib' 'is from another build'
	real arm-none-eabi-objdump
	# The ldr.w at 0xe2 is four bytes long.
	fails 'at 0xe4 | pclist "$data/rtos.elf" checksum' 'is from another build' 0xe4
	gives 'tsv "- sample 3 3 3 samples 0xe5 1 - - - - bin=2" | pclist "$data/rtos.elf" checksum | ran | tail -n 1' \
		'3 100.0% ##### e2 ldr.w r3, [r2, #2776]'
}
