# The symbols of ds5.awk and calls.awk: n functions of 256 bytes from 0x80000000, 100 to a module.
#   form=nm or pickle (profile.py's)
function range(first, last) { return sprintf("S'start'\nL%.0fL\nsS'end'\nL%.0fL\ns", first, last) }

BEGIN {
	base = 2147483648
	for (i = 0; i < n && form == "nm"; i++)
		printf "%s 00000100 T Function%d\n", hex8(base + 256 * i), i
	if (form == "nm")
		exit
	printf "((d"
	for (i = 0; i < n; i += 100)
		printf "S'Driver%d.dll'\n(d%ss", i / 100, range(base + 256 * i, base + 256 * (i + 100) - 1)
	printf "(d"
	for (i = 0; i < n; i++)
		printf "S'Function%d'\n(dS'Driver%d.dll'\n(d%sS'cycles'\nI0\nsS'count'\nI0\nsss", i,
		    int(i / 100), range(base + 256 * i, base + 256 * (i + 1))
	printf "t."
}
