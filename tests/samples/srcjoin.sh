options='"$data/fw.elf"' reads=stdin
# shellcheck disable=SC2154
export ADDR2LINE="$tests/tools/fake-addr2line"

sample() { retracedec trace.bin; }
