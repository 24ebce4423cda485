# Two builds of one firmware in which a function's name changed, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

# builds CASE: writes the tables old and new.
builds() {
	for side in old new; do
		retracedec "$SHARED/cases/wrong/$1/$side.bin" | symjoin "fw=$SHARED/cases/wrong/$1/$side.elf" |
			pccalls | spanpair | aggr >"$side"
	done
}

@test "gcc renames crc to crc.constprop.0" {
	builds clone && exits 1 'rundiff old new'
	has out "$(tsv 'fw crc insns 126 236')"
}

@test "another file gains a static poll" {
	builds static-twin && exits 1 'rundiff old new'
	has out "$(tsv 'fw poll insns 83 243')"
}
