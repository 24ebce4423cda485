/* libFuzzer's entry, for the harness that HARNESS names. */
#include <stdint.h>
#include <stdlib.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct harness *harness;
	const char *name = harness == NULL ? getenv("HARNESS") : NULL;

	if (harness == NULL && (name == NULL || (harness = harness_named(name)) == NULL))
		abort();
	harness->run((struct str){(const char *)data, size});
	return 0;
}
