options='"$data/fw.elf"' reads=stdin
export ADDR2LINE="$tests/tools/fake-addr2line"

sample() { retracedec trace.bin; }
