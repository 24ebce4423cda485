/* libFuzzer's entry. It is linked with one harness. */
#include <stdint.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	harness_run((struct str){(const char *)data, size});
	return 0;
}
