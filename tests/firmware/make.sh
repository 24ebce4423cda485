#!/bin/sh
# Builds fw.c, runs each build in Renode, and writes into DIR:
#   NAME.elf     the build            NAME.calls  its own counters, as "name count"
#   NAME.trace   its execution trace  arm-O2.dump its metrics, and arm-O2.txt a text trace
# usage: make.sh DIR [ROUNDS [PERIOD]]
# Needs renode, arm-none-eabi-gcc and riscv64-unknown-elf-gcc.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd) rounds=${2:-6} period=${3:-131}
cd "$(dirname "$0")"
counters=$(tr -d '\n' <fw.c | sed 's/.*enum {[[:space:]]*\(N_main.*\)COUNTERS[[:space:]]*};.*/\1/; s/N_//g; s/,/ /g')

# Renode deletes $TMPDIR/renode-* when it starts, so it gets a folder of its own.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# build NAME PLATFORM FLAGS...
build() {
	name=$1 platform=$2
	shift 2
	case $platform in
	arm) set -- arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -masm-syntax-unified "$@" ;;
	riscv) set -- riscv64-unknown-elf-gcc -march=rv32imac_zicsr -mabi=ilp32 "$@" ;;
	esac
	"$@" -DROUNDS="$rounds" -DPERIOD="$period" -ffreestanding -nostdlib -Wl,-n,--no-warn-rwx-segments \
		-T fw.ld fw.c -o "$out/$name.elf"
	chmod -x "$out/$name.elf"
}

# run NAME PLATFORM COMMAND: appends one emulation to the script.
run() {
	runs="${runs:-} $1"
	cat >>"$work/script" <<-END
		mach create
		machine LoadPlatformDescription @$PWD/$2.repl
		sysbus LoadELF @$out/$1.elf
		cpu MaximumBlockSize 1
		$3
		emulation RunFor "$(awk "BEGIN { print $rounds / 200 }")"
		sysbus ReadBytes \`sysbus GetSymbolAddress "calls"\` 64
		Clear
	END
}

trace() {
	rm -f "$out/$1.trace"
	run "$1" "$2" "cpu CreateExecutionTracing \"t\" @$out/$1.trace PCAndOpcode true"
}

for platform in arm riscv; do
	for level in O0 O2 Os; do
		build "$platform-$level" "$platform" "-$level"
		trace "$platform-$level" "$platform"
	done
done
build arm-slower arm -O2 -DSLOWER
trace arm-slower arm
rm -f "$out/arm-O2.txt" "$out/arm-O2.dump"
run arm-O2 arm "cpu CreateExecutionTracing \"t\" @$out/arm-O2.txt Disassembly"
run arm-O2 arm "machine EnableProfiler @$out/arm-O2.dump"

HOME=$work TMPDIR=$work renode --console --disable-gui --plain -e "logLevel 3; include @$work/script; quit" </dev/null >"$work/log" 2>&1 || :
tr -d '\r' <"$work/log" | awk -v out="$out" -v counters="$counters" -v runs="$runs" '
	function hex(text, i, value) {
		for (i = 3; i <= 4; i++)
			value = 16 * value + index("0123456789ABCDEF", substr(text, i, 1)) - 1
		return value
	}
	BEGIN { n = split(counters, names, " "); all = split(runs, run, " ") }
	$1 == "[" { close(file); file = out "/" run[++done] ".calls"; bytes = 0 }
	$1 ~ /^0x..,$/ {
		for (i = 1; i <= NF && bytes < 4 * n; i++) {
			count = (bytes % 4 ? count : 0) + hex($i) * 256 ^ (bytes % 4)
			if (++bytes % 4 == 0)
				print names[bytes / 4], count >file
		}
	}
	END { exit done != all || bytes != 4 * n }' || {
	cat "$work/log" >&2
	exit 1
}
