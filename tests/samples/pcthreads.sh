sample() { retracedec rtos.bin | symjoin rtos.elf; }

seeds() {
	seed head -c 400 rtos.bin # any bytes are a walk
}

# Real output of GCC and Renode.
remake() { sh ../firmware/rtos/make.sh .; }
