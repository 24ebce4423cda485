/* A case is CTF metadata, then a NUL and a stream to decode with it. */
#include "common/harness.h"
#include "decode/ctf/ctf.h"

void
harness_run(struct str bytes)
{
	struct tsdl metadata = {0};
	struct in in;

	in_mem(&in, str_cut(&bytes, '\0'));
	if (tsdl_read(&in, &metadata) == 0)
		harness_decode(bytes, ctf_decode, &(struct ctf_options){&metadata, true});
	harness_close(&in);
	tsdl_free(&metadata);
}
