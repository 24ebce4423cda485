#include "common/harness.h"
#include "decode/qemu/qemu.h"

void
harness_run(struct str bytes)
{
	harness_decode(bytes, qemu_decode, &(struct qemu_options){ISA_NONE});
	harness_decode(bytes, qemu_decode, &(struct qemu_options){ISA_THUMB});
}
