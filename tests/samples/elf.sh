seeds() {
	seed cat fw.elf
	seed cat fw/riscv-O2.elf
}
