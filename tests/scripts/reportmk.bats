# The steps are tested through make, in report.bats.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

@test "path finds report.mk under any prefix, in a form that make can include" {
	needs make
	mkdir -p 'my tools/bin' 'my tools/include/profpipe'
	cp "$(command -v reportmk)" 'my tools/bin'
	fails '"my tools/bin/reportmk" path' 'not installed'
	echo 'found: ; @echo found' >'my tools/include/profpipe/report.mk'
	echo 'include $(shell reportmk path)' >Makefile
	gives 'PATH="$PWD/my tools/bin:$PATH" make -s' found
}

@test "an unknown step is named" {
	fails 'reportmk bogus' 'unknown step bogus'
}
