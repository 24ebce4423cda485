#!/bin/sh
# Runs the named .bats files, or all, and ends with a count. "make test" runs it.
# As many files run at once as there are cores, or as JOBS says.
# Where bats is missing, a copy is unpacked beside the programs under test.
set -eu
tests=$(cd "$(dirname "$0")" && pwd)
own=$(dirname "$(command -v xousdec)")/bats
PATH=$PATH:$own/usr/bin:$own/node_modules/bats/bin

from_debian() {
	command -v apt-get && { apt-get download bats || { apt-get update && apt-get download bats; }; } &&
		dpkg -x bats_*.deb .
}

if ! command -v bats >/dev/null; then
	echo "bats is not installed, so it is being fetched into $own"
	mkdir -p "$own"
	(cd "$own" && { from_debian || npm install --prefix . bats; }) >"$own/log" 2>&1 || :
fi
if ! bats --version >/dev/null 2>&1; then
	echo "the tests need bats-core and bash: install the package bats (Debian, npm) or bats-core (Homebrew)" >&2
	exit 1
fi

if [ -n "${SHARED-}" ]; then
	SHARED=$(cd "$SHARED" && pwd)
	export SHARED
fi

# The longest files start first, so that no core is left idle at the end.
if [ $# -eq 0 ]; then
	set -- "$tests"/*.bats "$tests"/scripts/*.bats "$tests"/cmd/*.bats
	[ -z "${SHARED-}" ] || set -- "$tests"/outside/*.bats "$@"
fi

jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)}
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
trap 'exit 130' INT TERM
unset MAKEFLAGS MFLAGS MAKELEVEL

# Each job names its log when it ends, and awk joins the logs into one TAP stream.
# shellcheck disable=SC2016
printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" sh -c '
	log=$(mktemp "$1/XXXXXX")
	bats --tap "$2" </dev/null >"$log" 2>&1
	printf "%s\t%s\n" "$log" "$2"' sh "$logs" | awk -F '\t' '
	{
		print "# " $2
		planned = -1
		before = total
		while ((getline line <$1) > 0) {
			if (line ~ /^1\.\./) { planned = substr(line, 4) + 0; continue }
			if (line ~ /^not ok /) failed++
			else if (line ~ /^ok .* # skip/) skipped++
			else if (line ~ /^ok /) passed++
			if (line ~ /^(not )?ok /) sub(/[0-9]+/, ++total, line)
			print line
		}
		close($1)
		if (total - before != planned) { print "not ok " ++total " " $2 " did not run to its end"; failed++ }
		fflush()
	}
	END {
		printf "1..%d\n%d passed, %d failed, %d skipped\n", total, passed, failed, skipped
		exit failed || !passed || NR != files
	}' files=$#
