# An SWO trace of n milliseconds of tests/data/fw.elf on a Cortex-M at 48 MHz. In each:
# SysTick takes 120 cycles, the PC is sampled five times, and the frame's number goes to port 1.
# In every fourth, IRQ5 takes 900 cycles, of which IRQ2 interrupts it for 200.
#   stall=R    IRQ5 takes 9,000 cycles in millisecond R
#   awake=1    no sample finds it asleep
#   untimed=1  no timestamps
#   id=N       in TPIU frames as source N, mixed with another source
#   syncs=1    with a sync before each frame
function send(byte) {
	if (!id) {
		print "1:" byte
		return
	}
	mix(id, byte)
	while (pick(8) == 0)
		mix(id + 1, pick(256))
}

function mix(source, byte) {
	sources[queued] = source
	queue[queued++] = byte
	if (queued - sent > 16)
		frame()
}

function take(    byte) {
	byte = queue[sent]
	delete queue[sent]
	delete sources[sent++]
	return byte + 0
}

# Past the end of the queue the source is 0, which is padding.
function frame(    k, flags, byte) {
	if (syncs)
		print "4:0x7fffffff"
	for (k = 0; k < 8; k++) {
		if (sources[sent] + 0 != current) {
			current = sources[sent] + 0
			byte = current * 2 + 1
		} else if (k < 7 && sources[sent + 1] + 0 != current) {
			current = sources[sent + 1] + 0
			byte = current * 2 + 1
			flags += 2 ^ k
		} else {
			byte = take()
			flags += byte % 2 * 2 ^ k
			byte -= byte % 2
		}
		print "1:" byte, "1:" (k < 7 ? take() : flags + 0)
	}
}

function packet(time, header, size, value,    count) {
	for (send(header); size-- > 0; value = int(value / 256))
		send(value % 256)
	count = time - stamped
	stamped = time
	if (untimed)
		return
	if (count > 0 && count < 7) {
		send(count * 16)
		return
	}
	for (send(192); count > 127; count = int(count / 128))
		send(128 + count % 128)
	send(count)
}

function enter(time, number) { packet(time, 14, 2, 4096 + number) }

function leave(time, number, to) {
	packet(time, 14, 2, 8192 + number)
	packet(time + 6, 14, 2, 12288 + to)
}

# Mostly in checksum, then in fib and in frame; or else asleep.
function sample(time,    x) {
	x = pick(10)
	if (x < 2 && !awake)
		packet(time, 21, 1, 0)
	else
		packet(time, 23, 4, (x < 7 ? 256 : x < 9 ? 96 : 328) + 2 * pick(14))
}

BEGIN {
	queued = sent = 0
	for (k = 0; k < 6; k++)
		send(k < 5 ? 0 : 128)
	for (ms = 0; ms < n; ms++) {
		now = ms * 48000
		enter(now + 100, 15)
		leave(now + 220, 15, 0)
		if (ms % 4 == 3) {
			enter(now + 400, 21)
			enter(now + 700, 18)
			leave(now + 900, 18, 21)
			leave(now + (ms == stall ? 9400 : 1300), 21, 0)
		}
		for (k = 1; k <= 5; k++)
			sample(now + k * 9600 - 100)
		packet(now + 47950, 11, 4, ms)
	}
	while (sent < queued)
		frame()
}
