#include "common/harness.h"
#include "decode/cprof.h"

void
harness_run(struct str bytes)
{
	harness_decode(bytes, cprof_decode, &(struct cprof_options){.rate = {1000, bytes.n % 4}});
}
