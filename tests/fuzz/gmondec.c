#include "common/harness.h"
#include "decode/gmon.h"

void
harness_run(struct str bytes)
{
	harness_decode(bytes, gmon_decode, &(struct gmon_options){.calls = false});
	harness_decode(bytes, gmon_decode, &(struct gmon_options){.calls = true});
}
