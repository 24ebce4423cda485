# MINIX call profiles: profile, then process NAME PATH:CALLS:CYCLES ... for each.
profile() { printf 'call\n256 8\n'; }

process() {
	local slot path calls cycles
	bytes "z8:$1" "4:$(($# - 1))"
	for slot in "${@:2}"; do
		IFS=: read -r path calls cycles <<<"$slot"
		bytes 4:0 "z256:${path// /\\x20}" "4:$calls" "8:$cycles"
	done
}
