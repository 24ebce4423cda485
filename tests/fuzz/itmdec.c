#include "common/harness.h"
#include "decode/itm/itm.h"

void
harness_run(struct str bytes)
{
	struct itm_options bare = {.prescaler = 1}, framed = {{1000, 48}, 64, 1};

	harness_decode(bytes, itm_decode, &bare);
	harness_decode(bytes, itm_decode, &framed);
}
