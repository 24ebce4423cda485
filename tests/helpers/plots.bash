# bars FILE: "x y width tooltip" for each bar of a picture, but for the legend's.
bars() { sed -n 's/^<rect x="\([^"]*\)" y="\([^"]*\)" width="\([^"]*\)".*<title>\(.*: .*\)<\/title>.*/\1 \2 \3 \4/p' "$1"; }

# tips FILE: every tooltip that has a figure.
tips() { sed -n 's/.*><title>\(.*: .*\)<\/title><.*/\1/p' "$1"; }

hostile() {
	span 0 500 '<script>alert("x")</script>&amp;]]>'
	span 500 500 "$(printf 'a\377\376b')\\x1b\\x00\\\\\\n" 'p\x3bq' 'k="v"'
}

small() { [ "$(wc -c <"$1")" -lt 1000000 ] || fail "$1 is over 1 MB"; }
