# Random bytes.
seeds() {
	echo 'BEGIN { while (n++ < 3000) print "1:" pick(256) }' |
		awk -v seed=1 -f ../gen/common.awk -f /dev/stdin | seed pack
}
