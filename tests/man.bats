# Runs every example in the manual and the README: a line that starts with "$ ", in a copy of
# data/. It must succeed, and the lines under it, if any, must be what a terminal shows.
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

outside='mlr duckdb sqlite3 datamash c++filt parallel jq make renode qemu-system-arm arm-none-eabi-addr2line'

# examples PROGRAM: runs those that use it, and those on their pages that need only the toolkit.
examples() {
	local ran=0 uses runner
	for page in "$root"/man/*.[157] "$root/README.md"; do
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
			try "HOME=$PWD MAKEFLAGS=-s $runner 'sh $example 2>&1' >shown; code=\$?; tr -d '\r' <shown; exit \$code"
			command="${page##*/}: $(cat "$example")"
			[ "$status" = 0 ] || grep -q 'echo \$?' "$example" || fail 'the example fails'
			[ ! -f "${example%.sh}.out" ] || expand out | diff "${example%.sh}.out" - || fail 'it shows something else'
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
@test "examples that need c++filt" { needs c++filt && examples c++filt; }
@test "examples that need GNU parallel" { needs parallel && examples parallel; }
@test "examples that need jq" { needs jq && examples jq; }
@test "examples that need Renode" { needs renode && examples renode; }
@test "examples that need QEMU" { needs qemu-system-arm && examples qemu-system-arm; }
@test "examples that need addr2line" { needs arm-none-eabi-addr2line && examples arm-none-eabi-addr2line; }

@test "each page has an example and a BUGS section, and the options that -h gives" {
	for p in $programs $scripts; do
		page=$root/man/$p.1
		has "$page" '.Sh BUGS' && grep -q '^\$ ' "$page"
		try "$p -h | sed -n 's/^  \(-[-a-zA-Z]*\).*/\1/p' | sort" && mv out help
		sed -n 's/^\.It Fl \([-a-zA-Z]*\).*/-\1/p' "$page" | sort | diff help - || fail "$p: the options differ"
	done
}

@test "the README's pictures are what make pictures draws" {
	needs make
	mkdir man && mkdir tests && cp -R "$data" tests/
	exits 0 'make -f "$root/Makefile" -o all pictures BUILD="$(dirname "$(command -v spanplot)")"'
	for picture in timeline flame; do cmp "man/$picture.svg" "$root/man/$picture.svg"; done
}
