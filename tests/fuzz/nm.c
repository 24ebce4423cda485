#include "common/harness.h"
#include "sym/nm.h"

void
harness_run(struct str bytes)
{
	harness_symbols(bytes, nm_load);
}
