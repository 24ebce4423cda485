#include "common/harness.h"
#include "sym/elf.h"

void
harness_run(struct str bytes)
{
	harness_symbols(bytes, elf_load);
}
