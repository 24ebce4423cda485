#include "common/harness.h"
#include "sym/pickle.h"

void
harness_run(struct str bytes)
{
	harness_symbols(bytes, pickle_load);
}
