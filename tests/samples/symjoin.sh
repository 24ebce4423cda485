options='"$data/fw.elf"' reads=stdin

sample() { retracedec trace.bin; }
