# Real traces that are mostly empty, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/plots

@test "the nine sleeps between a Renode dump's ten bursts are cut out" {
	renodedec "$SHARED/data/renode/cm4.dump" >in
	# Each is 1 ms, less the bin of 20 us that holds the burst.
	exits 0 'rateplot in' && has out 'cuts out 8.820 ms'
}

@test "cutting the gaps out of a DS-5 trace loses no cycle" {
	ds5dec "$SHARED/data/ds5/etmv3_0x10.txt" >in 2>/dev/null
	agree 'rateplot in >svg && tips svg | tr -cd "0-9\n"' "awk '{ sum += \$3 } END { print sum }' in"
	has svg 'cuts out'
}
