#!/bin/sh
# Runs the named .bats files, or all, and ends with a count. "make test" runs it.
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
	[ $# -gt 0 ] || set -- "$tests"/cmd/*.bats "$tests"/scripts/*.bats "$tests"/*.bats "$tests"/outside/*.bats
fi
[ $# -gt 0 ] || set -- "$tests"/cmd/*.bats "$tests"/scripts/*.bats "$tests"/*.bats

unset MAKEFLAGS MFLAGS MAKELEVEL
bats --tap "$@" </dev/null | awk '
	/^1\.\./ { planned = substr($1, 4) }
	/^not ok/ { failed++ }
	/^ok/ { if (/ # skip/) skipped++; else passed++ }
	{ print; fflush() }
	END {
		printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
		exit failed || !passed || passed + skipped != planned
	}'
