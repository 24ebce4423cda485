# In fw.elf, clamp is at 0x40, fib at 0x60 and checksum at 0x100.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

export ADDR2LINE=$tests/tools/fake-addr2line
unset CXXFILT ADDR2LINE_TIMEOUT
join='srcjoin fw="$data/fw.elf"'
shown='cut -f 10-13'

answers() { printf '%s\n' "$@" >answers; }
script() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }

@test "the name is the innermost function, and the outermost is from the symbols" {
	answers '0x64|leaf|/a/b.h:3 (discriminator 2)|mid.isra.0|/a/m.c:8|$t|/a/fw.c:20' '0x104|alias|C:\src\fw.c:7'
	quiet "at 0x64 0x104 | $join | $shown"
	is 'fw leaf fib;mid file=b.h;line=3;src=1' 'fw checksum - file=fw.c;line=7;src=1'
	gives "at 0x64 0x104 | $join -F | cut -f 13" 'file=/a/b.h;line=3;src=1' 'file=C:\\src\\fw.c;line=7;src=1'
}

@test "a row keeps its own stack, attrs and extra columns, and a second pass changes nothing" {
	answers '0x64|leaf|b.h:3|fib|fw.c:20'
	{ kind=sample addr=0x64 span 0 1 - 'a;b' flow=call | sed "s/\$/$(printf '\t')more/" && kind=sample addr=0x64 span 1 1 - - line=9; } >in
	gives "$join <in | cut -f 11-" 'leaf a;b;fib flow=call;file=b.h;line=3;src=1 more' 'leaf fib line=9;src=1'
	agree "$join <in" "$join <in | $join"
}

@test "a name from the trace is replaced only if it is the symbol's" {
	answers '0x64|leaf|b.h:3|fib|fw.c:20'
	for name in fib own; do kind=sample addr=0x64 span 0 1 $name; done >in
	gives "$join <in | cut -f 11,12" 'leaf fib' 'own -'
}

@test "a stack that grows too deep is cut" {
	answers '0x64|leaf|b.h:3|fib|fw.c:20'
	kind=sample addr=0x64 span 0 1 - "$(awk 'BEGIN { for (i = 1; i < 128; i++) printf "f;"; print "f" }')" >in
	gives "$join <in | cut -f 12 | tr ';' '\n' | uniq -c | awk '{ print \$1, \$2 }'" '64 f' '1 ...' '62 f' '1 fib'
}

@test "an entry logged by address is named after the function, not what is inlined at its start" {
	answers '0x61|leaf|b.h:3|fib|fw.c:20'
	tsv '0 start - - - ns 0x61 1 - - 0x61 - -' '5 stop - - - ns 0x61 1 - - 0x61 - -' '6 mark - - - ns 0x61 1 - - own - -' \
		'7 mark - - - ns 0x9000 1 - - 0x9000 - -' >in
	gives "$join <in | $shown" 'fw fib - file=fw.c;line=20;src=1' 'fw fib - file=fw.c;line=20;src=1' '- own - -' '- 0x9000 - src=1'
}

@test "one addr2line for each module is asked once for each address, in the file's own terms" {
	answers '0x64|fib|fw.c:1' '0x104|checksum|fw.c:2'
	cp "$data/fw.elf" 'a b;$(c)'
	quiet 'at 0x64 0x104 0x64 0x8104 0x104 0x8104 | srcjoin "$data/fw.elf" "a b;\$(c)@0x8000"'
	gives 'grep -c -e " -e " asked; grep -x -e 0x64 -e 0x104 asked | sort; grep -cF "a b;\$(c)" asked' 2 0x104 0x104 0x64 1
}

@test "names and paths cannot break a cell" {
	answers "$(printf '0x64|=a\tb|x;y.c:3|m;n|m.c:1|fib|fw.c:20')"
	gives "at 0x64 | $join | cut -f 11-" '\x3da\tb fib;m\x3bn file=x\x3by.c;line=3;src=1'
}

@test "a row with no line keeps the symbol's name, and a warning gives the share" {
	answers '0x64|fib|fw.c:1' '0x104|wrong|fw.c:?' '0x108|wrong|??:0|checksum|fw.c:5'
	warns "at 0x64 0x104 0x108 0x9000 | $join | cut -f 11-" '50.0% of the value has no source line: 2 of 4' '25.0% of the value is (unknown)'
	is 'fib - file=fw.c;line=1;src=1' 'checksum - src=1' 'checksum - src=1' '(unknown) - src=1'
	warns "at 0x40 | $join | cut -f 11" 'fw.elf: no debug information' '-g' && is clamp
}

@test "an inlined function with a file but line 0 is kept" {
	answers '0x64|leaf|b.h:0|fib|fw.c:20' '0x68|fib|fw.c:1'
	quiet "at 0x64 0x68 | $join | cut -f 11-"
	is 'leaf fib src=1' 'fib - file=fw.c;line=1;src=1'
}

@test "the first instruction of a piece of a function is marked, and symjoin's off is kept" {
	printf '%08x 00000010 t %s\n' 4096 f.part.0.isra.0 4112 g.cold 4128 h.isra.0 4144 i.partial >fw
	warns 'at 0x1000 0x1002 0x1010 0x1020 0x1030 | symjoin fw | srcjoin fw | cut -f 11,13' 'give the ELF file'
	is 'f off=0;piece=1;src=1' 'f off=2;src=1' 'g off=0;piece=1;src=1' 'h off=0;src=1' 'i.partial off=0;src=1'
}

@test "low lines are withheld when discarded functions' may lie over them and cannot be moved" {
	answers '0x0|unused|fw.c:90' '0x64|dead|fw.c:91|unused|fw.c:90'
	warns "at 0x64 | $join | cut -f 11-" 'discarded functions' && is 'fib - src=1'
}

@test "compilers' suffixes are dropped" {
	printf '%s\n' f.constprop.0.isra.12 f.part.3 f.cold f.cold.1 f.lto_priv.0 f.llvm.123456789012345678901 f f \
		'g(int) [clone .isra.0] [clone .cold]' 'g(int) (.part.1)' a::b::h0123456789abcdef a.c:h \
		f.0 f.partial .cold 'g (...)' 'g(int) [abi]' 'a<1.5>::b' a::h0123 main.c:12 |
		awk '{ printf "%08x 00000010 t %s\n", 4096 + 16 * (NR - 1), $0 }' >fw
	warns 'at $(awk "{ print \"0x\" \$1 }" fw | sed s/0x0000/0x/) | ADDR2LINE=none srcjoin fw | cut -f 11' 'give the ELF file'
	is f f f f f f f 'f#2' 'g(int)' 'g(int)' a::b a.c:h f.0 f.partial .cold 'g (...)' 'g(int) [abi]' 'a<1.5>::b' a::h0123 main.c:12
}

@test "a tiny share with no line or name, and QEMU's boot ROM, are no cause for a warning" {
	answers '0x64|fib|fw.c:1'
	{ at 0x104 0x9000 && kind=sample unit=cycles addr=0x64 span 2 2000 -; } >in
	quiet "$join <in"
	quiet "at 0x1000 0x1004 0x1008 0x100c 0x1010 0x1014 0x64 | sed s/cycles/insns/ | $join"
}

@test "library routines need no lines, and other functions do" {
	printf '%08x 00000010 T %s\n' 4096 __aeabi_dmul 4112 memcpy 4128 _vfprintf_r 4144 mine >fw
	warns 'at 0x1000 0x1010 0x1020 0x1030 | srcjoin fw' '25.0% of the value has no source line'
}

@test "outlined code and shared prologues need no lines" {
	printf '%08x 00000010 T %s\n' 4096 OUTLINED_FUNCTION_0 4112 __riscv_save_4 4128 mine 4144 yours >fw
	warns 'at 0x1000 0x1010 0x1020 0x1030 | srcjoin fw' '50.0% of the value has no source line'
}

@test "a function has one name in name and stack, whatever address its span has" {
	printf '%08x 00000010 t %s\n' 4096 f.constprop.0 4112 g.isra.0 >fw
	{
		addr=0x1010 span 0 1 g.isra.0 'own.part.0;f.constprop.0'
		addr=0x1008 span 0 2 f.constprop.0 own.part.0
		span 2 1 f.constprop.0
		addr=0x1010 span 3 1 0x1010 '0x9000;0x1001'
	} >in
	gives 'srcjoin fw <in | cut -f 11,12' 'g own.part.0;f' 'f own.part.0' 'f -' 'g 0x9000;f'
	answers '0x64|leaf|b.h:3|fib|fw.c:20'
	gives "addr=0x64 span 0 1 fib | $join | cut -f 11,12" 'fib -'
}

@test "a missing addr2line is an error that says what to install" {
	fails "at 0x64 | ADDR2LINE=no-such-tool $join" 'no-such-tool was not found: install binutils'
	[ "$(grep -vc '^#error' out)" = 0 ]
}

@test "an addr2line that fails, hangs or talks nonsense is an error, and names nothing" {
	while IFS='|' read -r body message; do
		script tool "$body"
		fails "at 0x64 | ADDR2LINE=./tool ADDR2LINE_TIMEOUT=1 $join" "$message"
		[ "$(grep -vc '^#error' out)" = 0 ]
	done <<-'END'
		echo 'format not recognized' >&2; exit 1|status 1 before it answered: format not recognized
		kill -9 $$|killed by signal 9
		exec sleep 100|no answer in 1 s
		echo Usage: other|wrote "Usage: other"
		exec cat|which is not what addr2line would
		printf '0x68\nf\nf.c:1\n0x0\n'|answered for 0x68 when asked about 0x0
		printf '0x0\nf\nf.c:1\n'|status 0 before it answered
		printf '0x0\nf\nf.c\n0x0\n'|wrote "f.c"
		echo 0x0; while echo f.c:1; do :; done|over 1,000 functions
	END
	fails "at 0x64 | ADDR2LINE_TIMEOUT=soon $join" 'whole number of seconds'
}

@test "rows that were answered before addr2line failed are kept" {
	script tool "printf '0x0\n??\n??:0\n0xffffffff\n??\n??:0\n0x64\r\nfib\r\nf.c:1\r\n0x104\r\n'"
	at 0x64 0x104 >in
	fails "ADDR2LINE=./tool $join <in"
	[ "$(grep -v '^#error' out | cut -f 11,13)" = "$(tsv 'fib file=f.c;line=1;src=1')" ]
}

@test "without c++filt, names stay mangled with a warning" {
	answers '0x64|_Z4leafi|b.h:3|fib|fw.c:20'
	warns "at 0x64 | CXXFILT=no-such-tool $join | cut -f 11" 'stay mangled' && is _Z4leafi
}

@test "pccalls and pcthreads refuse its rows" {
	for p in pccalls pcthreads; do
		fails "retracedec $data/trace.bin | $join | $p" symjoin
	done
}

# build COMPILER FLAG ...: makes "prog", in which hot is inlined, and a sample at each byte of work.
build() {
	local start size
	cat >prog.c <<-'END'
		volatile unsigned sink;
		static inline __attribute__((always_inline)) void hot(unsigned n) {
			while (n--) sink = sink * 31 + n;
		}
		__attribute__((noinline)) void work(unsigned n) {
			sink = 1;
			hot(n);
			sink = 2;
		}
		int main(void) { work(sink); return 0; }
	END
	"$@" -gdwarf-4 -O2 prog.c -o prog 2>/dev/null || skip "needs $*"
	[ "$(head -c 4 prog | tail -c 3)" = ELF ] || skip 'needs a compiler that makes ELF files'
	read -r start size _ < <(nm -S prog | grep work)
	for ((i = 0; i < 0x$size; i++)); do printf '0x%x\n' $((0x$start + i)); done >addrs
	# shellcheck disable=SC2046
	at $(cat addrs) >in
}

same_lines() {
	export ADDR2LINE=$1
	for flag in -fno-lto -flto; do
		build cc $flag
		agree "srcjoin -F prog <in | cut -f 13" \
			"$1 -e prog <addrs | sed -E 's/ \(disc.*//; s/.*:[0?]\$//; s/(.*):(.*)/file=\1;line=\2;/; s/\$/src=1/'"
		gives 'srcjoin prog <in | cut -f 11,12 | sort -u' 'hot work' 'work -'
	done
}

@test "files and lines are those of GNU's addr2line, at -O2 and with -flto" {
	needs cc nm addr2line
	same_lines addr2line
}

@test "files and lines are those of LLVM's addr2line" {
	needs cc nm llvm-addr2line
	same_lines llvm-addr2line
}

@test "C++ is demangled, and an inlined static function is named from its first address on" {
	needs g++ nm addr2line c++filt
	build g++
	gives 'ADDR2LINE=addr2line srcjoin prog <in | cut -f 11,12 | sort -u' 'hot work(unsigned int)' 'work(unsigned int) -'
}

@test "inlined lambdas with no mangled name are told apart by file, in name and stack" {
	answers '0x64|operator()|/a/a.cc:3|fib|fw.c:20' '0x66|leaf|b.h:3|operator()|/a/a.cc:4|fib|fw.c:20' \
		'0x68|operator()<int>|/a/b.cc:3|fib|fw.c:21'
	gives "at 0x64 0x66 0x68 | $join | cut -f 11,12" 'a.cc:operator() fib' 'leaf fib;a.cc:operator()' 'b.cc:operator()<int> fib'
}

@test "a real ELF file with no debug information gives symjoin's names" {
	needs addr2line
	retracedec "$data/trace.bin" >in
	agree 'symjoin "$data/fw.elf" <in | cut -f 11' 'ADDR2LINE=addr2line srcjoin "$data/fw.elf" <in | cut -f 11'
	has err 'no debug information'
}

# bytes_of FILE: a sample at every other byte of each function.
bytes_of() {
	local start size type
	nm -S -n "$1" | while read -r start size type _; do
		[[ $type = [tT] ]] || continue
		echo $((0x$start)) $((0x$size))
	done | awk '{ for (a = $1; a < $1 + $2; a += 2) printf "0\tsample\t1\t1\t1\tns\t0x%x\t1\t-\t-\t-\t-\t-\n", a }'
}

# link_at BASE GAP COMPILER FLAG ...: links a.c and b.c as BASE.elf, with the code GAP bytes in.
link_at() {
	echo "ENTRY(top) SECTIONS { .text $1 : { . += $2; *(.text*) } .bss 0x20000000 : { *(.*bss*) }
		/DISCARD/ : { *(.ARM.exidx* .eh_frame* .note*) } }" >fw.ld
	"${@:3}" -O2 -ffunction-sections -nostdlib -static -Wl,--gc-sections -T fw.ld a.c b.c -o "$1.elf" 2>/dev/null ||
		skip "needs ${*:3}"
}

# In a.c a long function is discarded, beside one that is kept. All of b.c is discarded.
write_discarded() {
	cat >a.c <<-'END'
		volatile int sink;
		static inline __attribute__((always_inline)) void dead(int i) { sink = sink * 3 + i; }
		#define X4(x) x x x x
		void unused(int i) { X4(X4(X4(dead(i);))) }
		static inline __attribute__((always_inline)) void hot(int n) { while (n--) sink = sink * n; }
		__attribute__((noinline)) void work(int n) { sink = 1; hot(n); sink = 2; }
		void top(void) { work(sink); sink = 0; }
	END
	sed -e '5,$d' -e 's/unused/unused_too/; 1s/^/extern /' a.c >b.c
}

# same_as_high COMPILER FLAG ...
same_as_high() {
	write_discarded
	mkdir tmp
	for version in 4 5; do
		link_at 0 16 "$@" -gdwarf-$version
		link_at 0x400000 16 "$@" -gdwarf-$version
		bytes_of 0.elf >in
		agree 'srcjoin fw=0x400000.elf@0 <in' 'TMPDIR=tmp srcjoin fw=0.elf <in'
		[ ! -s err ] || fail 'it should say nothing'
		has out 'file=a.c;line=5'
	done
	rmdir tmp
}

@test "code at 0 has the lines of the same code linked high: GCC for Arm" {
	needs nm arm-none-eabi-gcc arm-none-eabi-addr2line
	ADDR2LINE=arm-none-eabi-addr2line same_as_high arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb
	fails 'ADDR2LINE=arm-none-eabi-addr2line TMPDIR=absent srcjoin 0.elf <in' 'cannot write a copy of 0.elf in absent'
}

@test "code at 0 has the lines of the same code linked high: GCC for RISC-V, and LLVM's addr2line" {
	needs nm riscv64-unknown-elf-gcc llvm-addr2line
	ADDR2LINE=llvm-addr2line same_as_high riscv64-unknown-elf-gcc -mcmodel=medany -mno-relax
}

@test "code at 0 has the lines of the same code linked high: Clang" {
	needs nm clang ld.lld llvm-addr2line
	ADDR2LINE=llvm-addr2line same_as_high clang --target=thumbv7m-none-eabi -fuse-ld=lld
}

@test "a function at 0 keeps its lines, unless they cannot be told from discarded ones" {
	needs nm arm-none-eabi-gcc arm-none-eabi-addr2line
	export ADDR2LINE=arm-none-eabi-addr2line
	write_discarded
	for flag in -g -gz; do
		link_at 0 0 arm-none-eabi-gcc -g $flag -mthumb
		gives 'bytes_of 0.elf | srcjoin 0.elf | cut -f 11,13 | uniq' 'work src=1' 'top file=a.c;line=7;src=1'
	done
	sed 4d a.c >kept && mv kept a.c && : >b.c
	for flag in -g -gz; do
		link_at 0 0 arm-none-eabi-gcc -g $flag -mthumb
		quiet 'bytes_of 0.elf | srcjoin 0.elf' && has out 'line=4'
	done
	arm-none-eabi-gcc -g -O2 -mthumb -c a.c
	quiet 'bytes_of a.o | srcjoin a.o' && has out 'line=4'
}

@test "code at 0 has the lines of the same code linked high: compressed, by each objcopy" {
	needs nm arm-none-eabi-gcc arm-none-eabi-addr2line addr2line llvm-addr2line llvm-objcopy
	for tool in arm-none-eabi- '' llvm-; do
		ADDR2LINE=${tool}addr2line same_as_high arm-none-eabi-gcc -mthumb -gz
	done
	printf '#!/bin/sh\nexec addr2line "$@"\n' >lone-addr2line && chmod +x lone-addr2line
	warns 'ADDR2LINE=./lone-addr2line srcjoin 0.elf <in | cut -f 11- | sort -u' 'install objcopy beside ./lone-addr2line'
	is 'top - src=1' 'work - src=1'
}

@test "code at 0 has the lines of the same code linked high: 64-bit DWARF" {
	needs nm clang ld.lld llvm-addr2line riscv64-unknown-elf-gcc
	ADDR2LINE=llvm-addr2line same_as_high clang --target=aarch64-none-elf -fuse-ld=lld -gdwarf64 -gdwarf-aranges
	ADDR2LINE=llvm-addr2line same_as_high riscv64-unknown-elf-gcc -mcmodel=medany -mno-relax -gdwarf64
}

@test "static functions of one name stay apart, inlined, cloned or not" {
	needs nm arm-none-eabi-gcc arm-none-eabi-addr2line
	cat >a.c <<-'END'
		volatile int sink;
		static void step(void) { sink++; }
		void (*volatile pointer)(void);
		void other(void);
		void top(void) { pointer = step; step(); other(); }
	END
	cat >b.c <<-'END'
		extern volatile int sink;
		__attribute__((noinline)) static void step(int n, int unused) { sink += n; }
		void other(void) { step(5, sink); step(5, 0); }
	END
	link_at 0x400000 0 arm-none-eabi-gcc -g
	gives 'nm 0x400000.elf | grep -c "step\."' 1
	gives 'bytes_of 0x400000.elf | ADDR2LINE=arm-none-eabi-addr2line srcjoin 0x400000.elf | cut -f 11,12 | sort -u' \
		'a.c:step -' 'a.c:step top' 'b.c:step -' 'other -' 'top -'
}

@test "a static function stays apart from a global one of its name" {
	needs nm arm-none-eabi-gcc arm-none-eabi-addr2line
	cat >a.c <<-'END'
		volatile int sink;
		__attribute__((noinline)) static void step(void) { sink++; }
		void other(void);
		void top(void) { step(); other(); }
	END
	cat >b.c <<-'END'
		extern volatile int sink;
		__attribute__((noinline)) void step(void) { sink--; }
		void other(void) { step(); }
	END
	link_at 0x400000 0 arm-none-eabi-gcc -g
	gives 'bytes_of 0x400000.elf | ADDR2LINE=arm-none-eabi-addr2line srcjoin 0x400000.elf | cut -f 11 | sort -u' \
		a.c:step other step top
}
