# Runs every example in the manual and the README: a line that starts with "$ ". It must succeed,
# and the lines under it, if any, must be what a terminal shows. Most run in a copy of data/.
# shellcheck disable=SC2016,SC2154,SC2034
load helpers/common

# Writes example.N.sh and example.N.out for each example in a page.
extract() {
	sed 's/\\&//g; s/\\(ha/^/g; s/\\(ti/~/g; s/\\(aq/'"'"'/g; s/\\e/\\/g' "$1" | awk '
		/^(\.Ed|```)/ { inside = 0 }
		/^\$ / { close(file ".sh"); close(file ".out"); file = sprintf("example.%03d", ++n); inside = more = 1; $0 = substr($0, 3) }
		inside && more { print >(file ".sh"); more = /[|\\]$/; next }
		inside { print >(file ".out") }'
}

tutorial=$root/man/profpipe-tutorial.7
# What stays on a terminal. On a slow machine a decoder writes its progress, and then over it.
screen() { awk '{ sub(/\r$/, ""); sub(/.*\r/, ""); print }'; }

outside='mlr duckdb sqlite3 datamash parallel jq make renode qemu-system-arm arm-none-eabi-addr2line'

built() { dirname "$(command -v spanplot)"; }

# check PAGE EXAMPLE RUNNER
check() {
	try "HOME=$PWD MAKEFLAGS=-s $3 'sh $2 2>&1' >shown; code=\$?; screen <shown; exit \$code"
	command="${1##*/}: $(cat "$2")"
	[ "$status" = 0 ] || grep -q 'echo \$?' "$2" || fail 'the example fails'
	[ ! -f "${2%.sh}.out" ] || expand out | diff "${2%.sh}.out" - || fail 'it shows something else'
}

# examples PROGRAM: runs those that use it, and those on their pages that need only the toolkit.
examples() {
	local ran=0 uses runner
	for page in "$root"/man/*.[157]; do
		[ "$page" != "$tutorial" ] || continue
		grep -qF -e "$1" "$page" || continue
		rm -rf page && cp -R "$data" page && cd page || exit
		cp -R "$tests/example" "$tests/firmware" .
		extract "$page"
		for example in example.*.sh; do
			[ -f "$example" ] || continue
			uses=$(for program in $outside; do ! grep -qwF -e "$program" "$example" || echo "$program"; done | head -n 1)
			[ "$uses" = "$1" ] || [ -z "$uses" ] || continue
			# Other programs would colour a terminal.
			[ -z "$uses" ] && runner=terminal || runner='sh -c'
			check "$page" "$example" "$runner"
			[ "$uses" != "$1" ] || ran=$((ran + 1))
		done
		cd ..
	done
	[ "$ran" -gt 0 ]
}

@test "examples that need only the toolkit" { examples ''; }
@test "examples that need make" { needs make && examples make; }
@test "examples that need Miller" { needs mlr && examples mlr; }
@test "examples that need DuckDB" { needs duckdb && examples duckdb; }
@test "examples that need sqlite3" { needs sqlite3 && examples sqlite3; }
@test "examples that need datamash" { needs datamash && examples datamash; }
@test "examples that need GNU parallel" { needs parallel && examples parallel; }
@test "examples that need jq" { needs jq && examples jq; }
@test "examples that need Renode" { needs renode && examples renode; }
@test "examples that need QEMU" { needs qemu-system-arm && examples qemu-system-arm; }
@test "examples that need addr2line" { needs arm-none-eabi-addr2line && examples arm-none-eabi-addr2line; }

# recipe PAGE TEXT: writes the page's example that holds the text to recipe.sh.
recipe() { extract "$root/man/$1" && cp "$(grep -lF -e "$2" example.*.sh)" recipe.sh; }

@test "the recipe for Chrome JSON gives back nested, adjacent and empty slices" {
	needs jq
	recipe evjson.1 @tsv
	printf '{"ph":"%s","ts":%s,"dur":%s,"name":"%s","pid":1,"tid":1}\n' M 0 0 meta B 0 null main \
		X 3.5 2 next X 1 0.25 inner X 1 2.5 outer X 4 0 empty E 9 null main | jq -s . >trace.json
	quiet 'sh recipe.sh'
	gives 'cut -f 3,4,11,12 spans.tsv' '250 250 inner main;outer' '2500 2250 outer main' \
		'0 0 empty main;next' '2000 2000 next main' '9000 4500 main -'
}

@test "the recipe for functions that never ran is not misled by aliases or shared names" {
	recipe profpipe.7 'in ran'
	printf '%s\n' 0x0 0x2 0x100 >trace.bin
	printf '%s 00000004 %s\n' 00000000 'T reset' 00000010 't init' 00000100 't init' 00000100 'W alias' \
		00001000 'T unused' 20000000 'B data' >fw.nm
	gives 'sh recipe.sh' init unused
}

@test "the recipe for late jobs lists one that never ended, but only once it is late" {
	recipe budget.1 'sysviewdec inversion'
	# control's late job is ready at 70.005 ms. The last event before 72 ms is at 70.51 ms.
	cut_at() { sed "s/| taskjobs/| evgrep 'time<$1' &/" recipe.sh >cut.sh && cp "$data/inversion.SVDat" .; }
	cut_at 72900us && exits 0 'sh cut.sh'
	gives 'awk "NR > 1 { print \$1, (\$4 > 1000000) }" late.tsv | tr " " "\t"' '70005000 1'
	cut_at 72ms && exits 0 'sh cut.sh'
	lacks late.tsv 70005000
}

@test "each page has an example and a BUGS section, and the options that -h gives" {
	for p in $programs $scripts; do
		page=$root/man/$p.1
		has "$page" '.Sh BUGS' && grep -q '^\$ ' "$page"
		[ "$p" != reportmk ] || continue # its options are private to report.mk
		try "$p -h | sed -n 's/^  \(-[-a-zA-Z]*\).*/\1/p' | sort" && mv out help
		sed -n 's/^\.It Fl \([-a-zA-Z]*\).*/-\1/p' "$page" | sort | diff help - || fail "$p: the options differ"
	done
}

@test "the tutorial works from an installed toolkit" {
	needs make arm-none-eabi-gcc arm-none-eabi-addr2line qemu-system-arm
	exits 0 'make -C "$root" -o all install BUILD="$(built)" DESTDIR= PREFIX="$PWD/prefix"'
	PATH=$PWD/prefix/bin:$PATH
	mkdir empty && cd empty && extract "$tutorial"
	# The page's figures hold only for the versions that it names.
	case "$(arm-none-eabi-gcc -dumpversion) $(qemu-system-arm --version)" in
	12.2.*' version 7.2.'*) ;;
	*) rm example.*.out ;;
	esac
	# The reader has one shell, but each example here has its own.
	eval "$(grep -h '^export ' example.*.sh)"
	for example in example.*.sh; do check "$tutorial" "$example" terminal; done
	has out FAIL && has profpipe-out/report.md strlen
}

@test "the README's examples work at the top of the source, the first with nothing on PATH" {
	local bare=$PWD/bare
	mkdir build bare && ln -s "$(built)"/* build && ln -s "$tests" tests
	ln -s "$(command -v sh)" bare
	extract "$root/README.md"
	check README.md example.001.sh "env PATH=$bare $(command -v terminal)"
	for example in example.*.sh; do check README.md "$example" terminal; done
}

@test "the README says what to type for each decoder, and it works" {
	sed -n '/^| what you have/,/^$/s/.*| `\(.*\)` |$/\1/p' "$root/README.md" | tr -d '\134' >typed
	for p in $decoders; do
		exits 0 "cd \"\$data\" && $(grep "^$p " typed)"
		[ "$(wc -l <out)" -gt 1 ] || fail "$p gives no rows"
	done
}

@test "the README's picture is what make pictures draws" {
	needs make
	mkdir man && mkdir tests && cp -R "$data" tests/
	exits 0 'make -f "$root/Makefile" -o all pictures BUILD="$(built)"'
	cmp man/threads.svg "$root/man/threads.svg"
	agree 'ls man' 'cd "$root/man" && ls -- *.svg'
}

@test "the demo fits two screens, with the line that the build prints" {
	exits 0 'sh "$tests/demo.sh"' && has out FAIL
	awk 'length > 80 || NR > 47 { exit 1 }' out
}
