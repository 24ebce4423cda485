# A capture of n periods of a 1 kHz control loop, with a pin high during each of its parts.
# Every 16th period the filter takes longer. Edges fall on a 10 MHz sample clock.
#   form=saleae  as Saleae's CSV, and not a VCD
#   form=sigrok  as sigrok's CSV, which has 10,000 rows a period
#   vector=1     a VCD also has "state": 1 sampling, 2 filtering, 3 sending and 0 idle
function levels() { return level[1] "," level[2] "," level[3] }

function edge(wait, pin, to) {
	if (form == "sigrok")
		for (i = 0; i < wait; i++)
			print levels()
	t += wait
	level[pin] = to
	if (form == "saleae")
		printf "%.0f.%07d00,%s\n", int(t / 1e7), t % 1e7, levels()
	else if (form != "sigrok")
		printf "#%.0f %d%s\n", t, to, substr("!\"#", pin, 1)
	if (vector && (to || pin == 3))
		print "b" (!to ? 0 : pin == 1 ? 1 : pin + 8) " $"
}

function pulse(wait, pin, width) {
	edge(wait, pin, 1)
	edge(width, pin, 0)
}

BEGIN {
	split("adc_isr filter spi_tx", names)
	split("0 0 0", level)
	if (form == "saleae") {
		print "Time [s],adc_isr,filter,spi_tx\n0.000000000,0,0,0"
	} else if (form == "sigrok") {
		print "; Channels (3/8): adc_isr, filter, spi_tx\n; Samplerate: 10 MHz\nlogic,logic,logic"
	} else {
		print "$timescale 100 ns $end\n$scope module board $end"
		for (pin = 1; pin <= 3; pin++)
			print "$var wire 1", substr("!\"#", pin, 1), names[pin], "$end"
		if (vector)
			print "$var wire 2 $ state [1:0] $end"
		print "$upscope $end\n$enddefinitions $end\n#0 0! 0\" 0#" (vector ? " b0 $" : "")
	}
	for (period = 1; period <= n; period++) {
		pulse(period * 10000 + skewed(60) - t, 1, 410 + pick(30))
		pulse(50 + pick(20), 2, 2100 + pick(300) + (period % 16 == 0) * 3000)
		pulse(30 + pick(10), 3, 1280)
	}
	edge(100, 3, 0)
	if (form == "sigrok")
		print levels()
}
