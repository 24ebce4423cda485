# A console log of n frames, in each of which a sensor is read and filtered, and every third is sent.
# Stamps are a 24-bit count of cycles at 25 MHz.
#   kernel=1  they are Linux's instead
function say(cycles, text,    us) {
	now += cycles
	us = int(now / 25)
	if (kernel)
		printf "[%5d.%06d] %s\r\n", int(us / 1000000), us % 1000000, text
	else
		printf "%d %s\r\n", now % 16777216, text
}

function block(name, cycles) {
	say(300 + pick(50), "START " name)
	say(cycles, "STOP " name)
}

BEGIN {
	for (frame = 0; frame < n; frame++) {
		say(900000 + pick(1000), "START frame")
		block("read_adc", 75000 + pick(4000))
		block("filter", 500000 + pick(20000) + (frame == 7) * 1500000)
		if (frame % 3 == 0) {
			block("send", 275000 + pick(60000))
			say(400, "radio: sent frame " frame ", rssi -" 60 + pick(20) " dBm")
		}
		say(300 + pick(50), "STOP frame")
	}
}
