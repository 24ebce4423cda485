# A Xous log whose codes are stop<<24 | databit<<8 | keybit: n runs of a cipher for each of
# 8 key bits. A run takes 4,100 ticks, 20 more for key bit 5, and now and then is preempted.
BEGIN {
	for (data = 0; data < n; data++)
		for (key = 0; key < 8; key++) {
			printf "4:%d 4:%d\n", data * 256 + key, ticks += 500
			ticks += 4100 + (key == 5) * 20 + (chance() < 0.03) * 600000
			printf "4:%d 4:%d\n", 16777216 + data * 256 + key, ticks
		}
}
