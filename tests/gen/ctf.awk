# A Zephyr stream for tests/data/zephyr/metadata. Every 10 ms an interrupt wakes the thread
# "sensor", which locks a bus and reads it. After every fourth reading, "radio" sends them.
# n: readings. The stamps wrap after 430 of them.
function event(id, took) {
	now += took
	printf "4:%.0f 1:%d\n", now % 4294967296, id
}

function thread(id, took, name) {
	event(id, took)
	print "4:" address[name], "z20:" name
}

function switch_to(name, took) {
	thread(16, took, running)
	thread(17, 6000 + pick(500), running = name)
}

BEGIN {
	address["main"] = "0x20000100"
	address["idle"] = "0x20000200"
	address["sensor"] = "0x20000300"
	address["radio"] = "0x20000400"
	thread(17, 400000, running = "main")
	switch_to("idle", 2500000)
	for (i = 1; i <= n; i++) {
		event(30, 2000)
		event(27, i * 10000000 - now)
		event(34, 9000 + pick(4000)); print "4:0x20001000"
		thread(23, 2000, "sensor")
		event(35, 2000); print "4:0x20001000"
		event(28, 1500)
		switch_to("sensor", 2000)
		event(41, 20000); print "4:0x20001040 4:100"
		event(43, 3000 + pick(1000)); print "4:0x20001040 4:100 4:0"
		busy = 800000 + pick(200000)
		if (i % 4 == 0) {
			switch_to("radio", busy)
			busy = 4000000 + pick(1000000)
		}
		switch_to("idle", busy)
	}
}
