# Each test runs in an empty folder, with the build first on PATH.
# shellcheck disable=SC2034,SC2154
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
root=${tests%/*}
# shellcheck source=tests/helpers/samples.sh
. "$tests/helpers/samples.sh"
export LC_ALL=C data
unset COLUMNS

# names FILE ...: without their folders and suffixes.
names() { set -- "${@##*/}" && echo "${@%.*}"; }

# A decoder is a program whose name ends in "dec".
programs=$(names "$root"/cmd/*.c)
decoders=$(names "$root"/cmd/*dec.c)
scripts=$(names "$root"/scripts/*.sh)
scripts=${scripts/common /}

setup() {
	folder=$(mktemp -d)
	cd "$folder" || exit
}

teardown() {
	cd / && rm -rf "$folder"
}

# installed PROGRAM: it is on PATH, and is not another program of the same name.
installed() {
	local version
	command -v "$1" >/dev/null || return
	case $1 in
	make) version='^GNU Make' ;;
	parallel) version='^GNU parallel' ;;
	datamash) version='GNU datamash' ;;
	mlr) version='^(mlr|Miller) v?[0-9]' ;;
	jq) version='^jq[- ]' ;;
	duckdb) version='^v[0-9]' ;;
	sqlite3) version='^3\.' ;;
	xmllint) version='libxml' ;;
	c++filt) version='GNU|LLVM' ;;
	python3) version='^Python 3' ;;
	perl) version='^This is perl' ;;
	*) return 0 ;;
	esac
	[ "$("$1" --version 2>&1 </dev/null | grep -cE "$version")" -gt 0 ]
}

needs() {
	local program
	for program; do
		installed "$program" || skip "needs $program"
	done
}

# prepare PROGRAM: writes its sample to the file "good", and sets the variables of samples.sh.
# $run is the command up to its input, and $piped is a whole command that reads stdin.
prepare() {
	sample_load "$1"
	(cd "$data" && sample) >good
	run="$1 $options" piped="$1 $options"
	[ "$reads" != operand ] || piped="$run -"
}

# try COMMAND: leaves the files out and err, and $status.
try() {
	status=0 command=$1
	(eval "$1") >out 2>err </dev/null || status=$?
}

# It exits, as bash would ignore a mere failure on the left of &&.
fail() {
	printf '%s\ncommand: %s\nstatus: %s\n' "$1" "${command-}" "${status-}"
	[ ! -f out ] || head -n 20 out err
	exit 1
}

# has FILE TEXT, and lacks.
has() { grep -qF -e "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { ! grep -qF -e "$2" "$1" || fail "$1 has: $2"; }

# exits STATUS COMMAND [MESSAGE ...]
exits() {
	try "$2"
	[ "$status" = "$1" ] || fail "the status should be $1"
	for message in "${@:3}"; do
		has err "$message"
	done
}

fails() { exits 2 "$@"; }
warns() { exits 0 "$@"; }
quiet() { exits 0 "$1" && { [ ! -s err ] || fail 'it should say nothing'; }; }

# is LINE ...: the last output, with spaces for tabs.
is() {
	printf '%s\n' "$@" >wanted
	tr '\t' ' ' <out | diff wanted - || fail 'the output differs'
}

gives() { exits 0 "$1" && is "${@:2}"; }

# agree COMMAND COMMAND: the same output, and some.
agree() {
	exits 0 "$1" && mv out first && exits 0 "$2"
	[ -s first ] || fail 'no output'
	cmp -s first out || { diff first out | head && fail "it differs from: $1"; }
}

tsv() { printf '%s\n' "$@" | tr ' ' '\t'; }
bytes() { printf '%s\n' "$@" | pack; }

# span TIME VALUE NAME [STACK [ATTRS]], and point TIME KIND NAME [ATTRS]. Variables set other cells.
span() {
	printf '%s\t' "$1" "${kind:-span}" "$2" "${self:-$2}" "${count:-1}" "${unit:-ns}" "${addr:--}" "${run:-1}" \
		"${track:--}" "${module:-m}" "$3" "${4:--}"
	printf '%s\n' "${5:--}"
}

point() {
	printf '%s\t' "$1" "$2" - - - "${unit:-ns}" - "${run:-1}" "${track:--}" "${module:-m}" "$3" -
	printf '%s\n' "${4:--}"
}

# at ADDR ...: an unnamed sample of one cycle at each.
at() {
	local time=0 addr
	for addr; do
		kind=sample unit=cycles module=- span $((time++)) 1 -
	done
}

# untidy FILE COMMAND: COMMAND reads "in". Each way of saving the file gives the clean result,
# or else a message and status 2. Those in $same must give the clean result.
untidy() {
	cp "$1" in && exits 0 "$2" && mv out clean
	for way in crlf bom blank title unended upper utf16 cr commas spaces quoted trailing; do
		case $way in
		crlf) awk '{ printf "%s\r\n", $0 }' ;;
		bom) printf '\357\273\277' && cat ;;
		blank) awk 'BEGIN { print "" } { print $0 "\n" }' ;;
		title) echo 'Results of the night run' && cat ;;
		unended) printf '%s' "$(cat)" ;;
		upper) awk 'NR == 1 { $0 = toupper($0) } 1' ;;
		utf16) printf '\377\376' && od -An -v -tu1 | awk '{ for (i = 1; i <= NF; i++) print "2:" $i }' | pack ;;
		cr) tr '\n' '\r' ;;
		commas) tr ',\t' ';,' ;;
		spaces) tr '\t' ' ' ;;
		quoted) awk '{ gsub(/\t/, "\"\t\""); print "\"" $0 "\"" }' ;;
		trailing) sed 's/$/ /' ;;
		esac <"$1" >in
		try "$2"
		case " crlf bom blank ${same-} " in
		*" $way "*) [ "$status" = 0 ] || fail "$way should be read" || return ;;
		esac
		case $status in
		0) [ "$(tr '[:upper:]' '[:lower:]' <out)" = "$(tr '[:upper:]' '[:lower:]' <clean)" ] || fail "$way gives another result" ;;
		2) [ -s err ] || fail "$way fails with no message" ;;
		*) fail "$way gives a strange status" ;;
		esac
		[ "$way" != utf16 ] || has err UTF-16
	done
}

# on_terminal COMMAND: its output and messages, through a pseudo-terminal.
on_terminal() { try "terminal $(printf %q "$1") | tr -d '\r'"; }
