# The rules that every program keeps.
# shellcheck disable=SC2016,SC2154
load helpers/common

# Sets $program_line, a command that reads stdin, and writes its input to the file "good".
prepare() {
	program_line=$1
	case $1 in
	xousdec) cat "$data/p.bin" ;;
	ds5dec) cat "$data/trace.txt" ;;
	renodedec) cat "$data/metrics.dump" ;;
	tidldec) cat "$data/timestamp.log" ;;
	cprofdec) cat "$data/profile.call" ;;
	retracedec) cat "$data/trace.bin" ;;
	symjoin) program_line='symjoin "$data/fw.elf"' && retracedec "$data/trace.bin" ;;
	pccalls) retracedec "$data/trace.bin" | symjoin "$data/fw.elf" ;;
	spanpair | spanlaps) xousdec "$data/run1.bin" ;;
	rundiff) program_line='rundiff good -' && xousdec "$data/run1.bin" | spanpair | aggr ;;
	*) xousdec "$data/run1.bin" | spanpair ;;
	esac >good
}

@test "the tests know every program and script" {
	agree 'cd "$root" && printf "%s\n" cmd/*.c scripts/*.sh | sed "s|.*/||; s/\..*//" | grep -vx common | sort' \
		'printf "%s\n" $programs $scripts | sort'
}

@test "-h and --help give the usage and an example, and --version the version" {
	for p in $programs $scripts; do
		agree "$p -h" "$p --help"
		has out "usage: $p " && has out 'example: '
		[ ! -s err ]
		gives "$p --version" "$p (profpipe) 1.0.0"
	done
}

@test "an unknown option is named, with the usage" {
	for p in $programs $scripts; do
		fails "$p --bogus" "$p: unknown option --bogus" "usage: $p "
	done
	for p in $programs; do
		fails "$p -Z" "$p: unknown option -Z"
	done
}

@test "an option letter has one meaning" {
	exits 0 'for p in $programs; do $p -h; done | awk "/^  -/ { print \$1, (\$2 ~ /^[a-z:]+\$/ && \$0 !~ /^  -.  / ? \$2 : \"flag\") }" | sort -u'
	has out '-k keys'
	[ -z "$(cut -d ' ' -f 1 out | uniq -d)" ]
}

@test "a file, - and a pipe give the same, and options may follow operands" {
	for p in $programs; do
		prepare "$p"
		agree "$program_line <good" "cat good | $program_line"
		[ "$p" = symjoin ] || [ "$p" = rundiff ] || agree "$p good" "$p - <good"
	done
	prepare aggr
	agree 'aggr -k name good' 'aggr good -kname'
	cp good ./-k
	agree 'aggr good' 'aggr -- -k'
}

@test "input that comes a few bytes at a time gives the same" {
	for p in $programs; do
		prepare "$p"
		agree "$program_line <good" "dd bs=7 <good 2>/dev/null | $program_line"
	done
}

@test "a missing file or a folder is trouble" {
	for p in $programs; do
		[ "$p" = rundiff ] && more=nothing || more=
		fails "$p nothing $more" "$p: nothing: No such file"
		fails "$p . $more" "$p: .: Is a directory"
	done
}

@test "with a terminal for input, a program prints its usage" {
	for p in $programs $scripts; do
		on_terminal "$p; echo status \$?"
		has out "usage: $p " && has out 'status 2' && lacks out '#error'
	done
}

@test "a full disk is trouble" {
	[ -w /dev/full ] || skip 'needs /dev/full'
	for p in $programs; do
		prepare "$p"
		fails "$program_line <good >/dev/full" "$p: cannot write the output"
	done
}

@test "a closed pipe ends a program quietly" {
	gen xous n=20000 >long.bin
	quiet 'set -o pipefail; xousdec long.bin | spanpair | evjson | head -n 1'
	quiet 'set -o pipefail; xousdec long.bin | spanlaps | head -n 1'
}

@test "rows come out while the input is still open" {
	mkfifo live answers
	xousdec live | spanpair >answers &
	exec 8<answers 9>live
	bytes 4:0x19200001 4:100 4:0x19400002 4:350 >&9
	read -r -t 20 _ _ value _ <&8
	exec 9>&- 8<&-
	[ "$value" = 2500 ]
}

@test "#error anywhere fails a program, which still works on every row" {
	for p in $filters rundiff $drawers; do
		prepare "$p"
		exits 0 "$program_line <good" && mv out clean
		awk 'NR == 3 { print "#error\tearlier: it broke" } 1' good >failed
		fails "$program_line <failed" 'earlier: it broke'
		case " $drawers " in
		*" $p "*) ;;
		*) printf '#error\tearlier: it broke\n' >>clean ;;
		esac
		cmp clean out
	done
}

@test "a failure in the first stage fails the last under plain sh" {
	head -c 1003 "$data/p.bin" >cut.bin
	fails 'sh -c "xousdec cut.bin | spanpair | aggr | topn 1"' 'cut.bin: byte 1000: '
	[ "$(wc -l <out)" -eq 3 ]
	has out "$(printf '#error\txousdec: cut.bin: byte 1000')"
	fails 'sh -c "xousdec -m 0 cut.bin | spanpair | topn"'
	fails 'sh -c "xousdec cut.bin | spanpair | aggr -o md"'
	lacks out '#error'
}

@test "damage gives what came before it, and -l makes it a warning" {
	for p in $decoders; do
		prepare "$p"
		head -c $(($(wc -c <good) - 3)) good >short
		fails "$p short" "$p: short:"
		grep -v '^#error' out >before
		[ "$(wc -l <before)" -ge $(($("$p" good | wc -l) - 6)) ]
		warns "$p -l short" "$p: short:"
		cmp before out
	done
}

@test "each file is a run, and a bad one does not stop the rest" {
	for p in $decoders; do
		prepare "$p"
		fails "$p good nothing good"
		[ "$(grep -v '^#' out | cut -f 8 | uniq | tr '\n' ' ')" = '1 3 ' ]
	done
}

@test "a decoder names the decoder for another platform's file, even with -l" {
	for owner in $decoders; do
		prepare "$owner"
		for p in $decoders spanpair aggr; do
			[ "$p" = "$owner" ] || fails "$p good" "$owner"
			[ "$p" = "$owner" ] || [ "$(grep -vc '^#error' out)" = 0 ]
		done
	done
	fails 'ds5dec -l "$data/p.bin"' xousdec
}

@test "empty files, gzip data and ELF files are named" {
	: >empty
	bytes 4:0x00088b1f 4:0 2:0x0300 8:0x0123456789abcdef 8:0 >packed
	for p in $decoders; do
		fails "$p empty" 'empty'
		fails "$p -l packed" 'gunzip'
		fails "$p $data/fw.elf" 'symjoin'
	done
	echo 'Some words, and a few more.' >words
	fails 'xousdec words' text
}

@test "points alone are sent to spanpair" {
	for p in aggr topn avgruns $drawers; do
		fails "xousdec $data/run1.bin | $p" 'spanpair'
	done
}

@test "no locale or time zone changes a figure" {
	for p in aggr avgruns spanplot evjson; do
		prepare "$p"
		agree "$p good" "LC_ALL=de_DE.UTF-8 TZ=Asia/Kolkata $p good"
	done
}

@test "a message cannot carry a terminal escape" {
	for p in $decoders aggr; do
		fails "$p $'a\\033[2Jb'" 'a\x1b[2Jb'
	done
	fails "edk2syms $'a\\033[2Jb'" 'a[2Jb'
}

@test "a decoder shows progress on a terminal once a file takes a second" {
	on_terminal "{ cat $data/run1.bin; sleep 2; cat $data/run2.bin; } | xousdec >/dev/null"
	has out 'MB'
	on_terminal "xousdec $data/run1.bin >/dev/null"
	[ ! -s out ]
}
