# Symbols as several toolchains write them, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

wrong=$SHARED/cases/wrong
table() { aggr -k name -c "$1" | sed 1d | cut -f 1,3- | sort; }
calls() { retracedec "$wrong/$1/trace.bin" | symjoin "$wrong/$1/fw.elf" | pccalls | spanpair | table count,self; }
samples() { retracedec "$wrong/$1/trace.txt" | symjoin "$wrong/$1/$2" | table self; }

@test "TI's labels" {
	gives 'calls ti-labels | grep -v ^reset' 'fill 1 22' 'wait_ready 2 164'
}

@test "IAR's labels" {
	gives 'samples iar-labels fw.nm' 'blink 23' 'pause 4'
}

@test "a function in ROM" {
	gives 'calls rom-symbols | grep rom_delay' 'rom_delay 2 202'
}

@test "a function in a data section" {
	gives 'samples data-function fw.elf | grep ^flash_write' 'flash_write 4'
}

@test "edk2 modules that are listed twice or unloaded" {
	cp "$wrong"/edk2/* .
	warns 'retracedec trace.txt | symjoin $(edk2syms -r /build=. boot.log) | aggr -c self | sed 1d | sort' Old.dll
	is 'Core.dll leaf insns 3' 'New.dll main insns 2'
}
