sample() { retracedec trace.bin | symjoin fw.elf; }
