# Files that each release read or wrote, with commands that use them. Nothing in compat/ may
# change: a later release adds a folder of its own, and passes these as they are.
# shellcheck disable=SC2016,SC2154
load helpers/common

@test "the commands of each release give what they gave then" {
	for release in "$tests"/compat/*/; do
		cp "$release"* .
		while read -r name code line; do
			exits "$code" "$line"
			cmp out "$name.out" || fail "$name differs"
		done <commands
	done
}
