#!/bin/sh
# Builds fw.c, runs it in QEMU, and writes NAME.elf, NAME.log, and NAME.calls, which has the
# firmware's own counters as "name count".
# usage: qemu.sh NAME arm|riscv32|riscv64 [CFLAG ...]
# LOG replaces the items of -d, and QEMUFLAGS adds options.
set -eu
name=$1 platform=$2 here=$(dirname "$0")
shift 2
counters=$(tr -d '\n' <"$here/fw.c" | sed 's/.*enum {[[:space:]]*\(N_main.*\)COUNTERS[[:space:]]*};.*/\1/; s/N_//g; s/,/ /g')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case $platform in
arm) cc='arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -masm-syntax-unified' ;;
riscv32) cc='riscv64-unknown-elf-gcc -march=rv32imac_zicsr -mabi=ilp32' ;;
riscv64) cc='riscv64-unknown-elf-gcc -march=rv64imac_zicsr -mabi=lp64 -mcmodel=medany' ;;
esac
if [ "$platform" = arm ]; then
	machine="-M mps2-an385 -kernel $name.elf"
	cp "$here/fw.ld" "$work"
else
	# This machine's memory begins at 0x80000000. The loader starts the CPU at the entry point.
	machine="-M virt -bios none -device loader,file=$name.elf,cpu-num=0"
	sed 's/\.text 0 /.text 0x80000000 /; s/0x2000/0x8001/' "$here/fw.ld" >"$work/fw.ld"
fi

$cc -O2 -DSEMIHOSTING -DPERIOD=131 "$@" -ffreestanding -nostdlib -Wl,-n,--no-warn-rwx-segments \
	-T "$work/fw.ld" "$here/fw.c" -o "$name.elf"
chmod -x "$name.elf"
# shellcheck disable=SC2086
"qemu-system-$platform" $machine -nic none -nographic -semihosting -icount shift=5,sleep=off ${QEMUFLAGS-} \
	-d "${LOG:-in_asm,exec,nochain,int}" -D "$name.log" </dev/null >"$work/console" 2>&1 || {
	cat "$work/console" >&2
	exit 1
}
for counter in $counters; do echo "$counter"; done >"$work/names"
grep '^[0-7][0-7]*$' "$work/console" | paste "$work/names" - | while read -r counter octal; do
	echo "$counter $((0$octal))"
done | LC_ALL=C sort >"$name.calls"
