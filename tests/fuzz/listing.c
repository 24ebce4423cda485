#include "common/harness.h"
#include "sym/ds5listing.h"

void
harness_run(struct str bytes)
{
	harness_symbols(bytes, ds5listing_load);
}
