#include "common/harness.h"
#include "decode/vcd/vcd.h"

void
harness_run(struct str bytes)
{
	harness_decode(bytes, vcd_decode, &(struct vcd_options){false, STR("")});
	harness_decode(bytes, vcd_decode, &(struct vcd_options){true, STR("state,adc_isr")});
}
