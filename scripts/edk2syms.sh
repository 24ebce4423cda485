#!/bin/sh
# edk2syms: turn an edk2 boot log into symjoin's operands.
name=edk2syms synopsis='[-r from=to ...] [file]'
help="Write symjoin's operands, one a line, for the modules that an edk2 boot log loads.

  -r from=to  change the start of the build machine's paths

example: ds5dec trace.txt | symjoin \$(edk2syms -r /build=. boot.log) | aggr | topn 20"
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

file='' remaps=''
while [ $# -gt 0 ]; do
	taken=1
	case $1 in
	-r*)
		take_value "$@"
		case $value in
		?*=*) remaps=$(printf '%s\n%s' "$value" "$remaps") ;;
		*) misuse "-r '$value': give the old and new start of a path, as in /build=out" ;;
		esac
		;;
	-?*) other_option "$1" ;;
	*) [ -z "$file" ] || misuse "give one log" && file=$1 ;;
	esac
	shift "$taken"
done
[ -n "$file" ] || [ ! -t 0 ] || misuse "no input: name a log or pipe one in"
[ "${file:=-}" = - ] || [ -r "$file" ] || die "$file: No such file, or it cannot be read"
[ "$file" = - ] && log=stdin || log=$file
export remaps

# Writes "line place path" for a module, and "line ! cause" for a doubt. The word after the
# log spoils a last line that has no newline, as its address may be cut.
# shellcheck disable=SC2016
{ stage cat -- "$file" && echo ' cut'; } | stage tr -d '\000\r' | stage awk '
function number(hex,    i, value) {
	for (i = 3; i <= length(hex); i++)
		value = 16 * value + index("0123456789abcdef", tolower(substr(hex, i, 1))) - 1
	return value
}

function slashed(path) { gsub(/\\/, "/", path); return path }

function remapped(path,    i, from) {
	for (i = nremaps; i > 0; i--) {
		from = slashed(substr(remap[i], 1, index(remap[i], "=") - 1))
		if (index(path, from) == 1 && (from ~ /\/$/ || substr(path, length(from) + 1, 1) == "/"))
			return substr(remap[i], length(from) + 2) substr(path, length(from) + (from !~ /\/$/))
	}
	return path
}

function release() {
	if (path != "" && !((path, address) in seen)) {
		seen[path, address]
		if (address in owner)
			print line, "!", module, "is loaded where", owner[address], "was; leave out the one that was not traced"
		owner[address] = module
		print line, place, remapped(path)
	}
	path = ""
}

BEGIN { nremaps = split(ENVIRON["remaps"], remap, "\n") }
{ gsub(/\033\[[0-9;=]*[A-Za-z]/, ""); sub(/[ \t]+$/, "") }
match(tolower($0), /add-symbol-file/) {
	release()
	rest = substr($0, RSTART + RLENGTH)
	if (tolower(rest) ~ /add-symbol-file|loading / || rest ~ /[\001-\010\013-\037]/ ||
	    !match(rest, /[ \t]+(-o[ \t]+)?0[xX][0-9A-Fa-f]+$/) || RSTART < 3) {
		print NR, "!", "the line is damaged, so its module is left out"
		next
	}
	place = (substr(rest, RSTART) ~ /-o/ ? "+" : "@") $NF
	path = slashed(substr(rest, 1, RSTART - 1))
	gsub(/^[ \t"]+|"$/, "", path)
	line = NR; address = sprintf("%.0f", number($NF)); module = path
	gsub(/^.*\/|\.[^.\/]*$/, "", module)
}
path != "" && $NF == module ".efi" && match($0, / at 0x[0-9A-Fa-f]+/) {
	offset = address - number(substr($0, RSTART + 4, RLENGTH - 4))
	if (offset < 0 || offset >= 16777216) {
		print line, "!", "the address is not in the image that the next lines load, so", module, "is left out"
		path = ""
	}
	release()
}
END { release() }' >"$work/modules"

missing=0 blanks=''
while read -r line place path; do
	if [ "$place" = '!' ]; then
		say "$log:$line: $path"
		continue
	fi
	operand=$path$place
	[ ! -f "${path%.*}.debug" ] || operand=${path##*/}=${path%.*}.debug$place
	case $operand in
	-*) operand=./$operand ;;
	*[!A-Za-z0-9_./@=+:,-]*) blanks=$path ;;
	esac
	if [ -f "$path" ] || [ -f "${path%.*}.debug" ]; then
		printf '%s\n' "$operand" >>"$work/found"
	else
		printf '%s\n' "$operand" >>"$work/missing"
		missing=$((missing + 1)) example=$path
	fi
done <"$work/modules"

[ -z "$blanks" ] || say "the shell may split or expand $blanks: see edk2syms(1) for how to pass it"
if [ -s "$work/found" ]; then
	[ "$missing" = 0 ] || say "$missing left out, as their files are not here, such as $example"
	stage cat "$work/found"
elif [ -s "$work/missing" ]; then
	say "none of the files is here, such as $example: say where they are with -r from=to"
	stage cat "$work/missing"
else
	die "$log: no add-symbol-file line: it takes the serial log of a DEBUG build for Arm"
fi
finish
