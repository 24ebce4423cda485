# shellcheck disable=SC2016,SC2154
load ../helpers/common

log() { printf '%s\r\n' "$@" >log; }

@test "the address is that of .text, not of the image, and symjoin takes the result" {
	mkdir out && cp "$data/fw.elf" out/A.dll && cp "$data/fw.elf" out/B.debug
	log 'UEFI firmware' 'add-symbol-file /build/A.dll 0xBF4A3000' 'Loading driver at 0x000BF4A2000 EntryPoint=0x000BF4A4264 A.efi' \
		'Loading driver at 0x000BF4A2000 EntryPoint=0x000BF4A4264' '[ 1.5] add-symbol-file c:\build\B.dll 0x7000' \
		'add-symbol-file /build/A.dll 0xBF4A3000'
	mv out o && gives 'edk2syms -r /build=o -r "c:\\build=o" log' 'o/A.dll@0xBF4A3000' 'B.dll=o/B.debug@0x7000'
	gives 'at 0xbf4a3060 0x7060 | symjoin $(edk2syms -r /build=o -r c:/build/=o/ <log) | cut -f 10,11' 'A.dll fib' 'B.dll fib'
}

@test "a damaged line or a cut address is left out, with its line" {
	log 'add-symbol-file /b/A.dll 0x1000' 'add-symbol-file /b/B.dll 0xBF4' 'Loading driver at 0x000BF4A2000 EntryPoint=0x0 B.efi' \
		'add-symbol-file /b/C.dadd-symbol-file /b/D.dll 0x3000' 'add-symbol-file /b/E.dll'
	printf 'add-symbol-file /b/F.dll 0x40' >>log
	warns 'edk2syms log' 'log:2: ' 'log:4: ' 'log:5: ' 'log:6: ' '-r from=to'
	is /b/A.dll@0x1000
}

@test "a reused address, a missing file and a path with blanks are said" {
	: >A.dll && : >'B b.dll'
	log 'add-symbol-file A.dll 0x1000' 'add-symbol-file B b.dll 0x1000' 'add-symbol-file C.dll 0x2000'
	warns 'edk2syms log' 'B b is loaded where A was' '1 left out' 'the shell may split'
	is A.dll@0x1000 'B b.dll@0x1000'
}

@test "a log with no modules is an error" {
	fails 'edk2syms "$data/build.log"' 'no add-symbol-file'
	fails 'edk2syms nothing' 'nothing: No such file'
}

@test "a module listed at its .text and at its base counts once, and a second copy counts" {
	: >A.dll
	for pair in '0x10240 0x10000' '0x11000 0x10000' '0x20000 0x10000'; do
		log "add-symbol-file A.dll ${pair% *}" "add-symbol-file A.dll ${pair#* }"
		quiet 'edk2syms log' && is "A.dll@${pair% *}"
		quiet 'sort log | edk2syms' && is "A.dll@${pair% *}"
	done
	log 'add-symbol-file A.dll 0x10240' 'add-symbol-file A.dll 0x11240'
	gives 'edk2syms log' A.dll@0x10240 A.dll@0x11240
}

@test "an unloaded module is left out only if a later one overlaps it" {
	echo '00000000 00003000 T f' | tee Old.dll Far.dll >New.dll
	reload() { log 'add-symbol-file Old.dll 0x100011000' 'remove-symbol-file Old.dll 0x00011000' "add-symbol-file $1" 'add-symbol-file Far.dll 0x9000'; }
	for place in 0x100011000 0x100013000 0x10000F000; do
		reload "New.dll $place"
		warns 'edk2syms log' 'log:1: Old.dll is left out' Old.dll@0x100011000 && is "New.dll@$place" Far.dll@0x9000
	done
	reload 'New.dll 0x100014000'
	quiet 'edk2syms log' && is Old.dll@0x100011000 New.dll@0x100014000 Far.dll@0x9000
	reload 'Old.dll 0x100011000'
	quiet 'edk2syms log' && is Old.dll@0x100011000 Far.dll@0x9000
}
