options='"$data/limits.txt"'

sample() { retracedec rtos.bin | symjoin rtos.elf | pcthreads 2>/dev/null | pccalls | spanpair | aggr -k name; }

seeds() {
	seed cat limits.txt
	seed printf 'name~^a "max<=1.5ms"\nname="a b" count>0 # c\n\fname\tunit\tcount\tmax\na b\tns\t1\t5\n'
}
