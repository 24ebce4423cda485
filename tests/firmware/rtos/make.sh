#!/bin/sh
# Builds rtos.c, runs it in Renode, and writes into DIR: rtos.elf, its trace rtos.bin, and its own
# counters as "thread function count" in rtos.calls.
# usage: make.sh DIR [CFLAGS ...]
# Needs renode and arm-none-eabi-gcc.
set -eu
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")"
listed() { sed -n "s/^enum { \($1_.*\), [A-Z]* };/\1/p" rtos.c | sed "s/$1_//g; s/,//g"; }

# Renode deletes $TMPDIR/renode-* when it starts, so it gets a folder of its own.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -O2 -g -ffile-prefix-map="$PWD"=. "$@" -ffreestanding -nostdlib \
	-Wl,-n,--no-warn-rwx-segments -T ../fw.ld rtos.c -o "$out/rtos.elf"
chmod -x "$out/rtos.elf"
rm -f "$out/rtos.bin"
cat >"$work/script" <<END
mach create
machine LoadPlatformDescription @$PWD/../arm.repl
sysbus LoadELF @$out/rtos.elf
cpu MaximumBlockSize 1
cpu CreateExecutionTracing "t" @$out/rtos.bin PCAndOpcode true
emulation RunFor "0.03"
sysbus ReadBytes \`sysbus GetSymbolAddress "calls"\` 256
END
HOME=$work TMPDIR=$work renode --console --disable-gui --plain -e "logLevel 3; include @$work/script; quit" </dev/null |
	tr -d '\r' | awk -v threads="$(listed T)" -v counters="$(listed N)" '
	function digit(text, i) { return index("0123456789ABCDEF", substr(text, i, 1)) - 1 }
	BEGIN { rows = split(threads, thread, " "); n = split(counters, counter, " ") }
	$1 ~ /^0x..,$/ {
		for (i = 1; i <= NF; i++) {
			calls[int(bytes / 4)] += (16 * digit($i, 3) + digit($i, 4)) * 256 ^ (bytes % 4)
			bytes++
		}
	}
	END {
		for (k = 0; k < rows * n; k++)
			if (calls[k])
				print thread[int(k / n) + 1], counter[k % n + 1], calls[k]
		exit bytes != 256
	}' >"$out/rtos.calls"
