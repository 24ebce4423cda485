#include "decode/retrace/retrace.h"
#include "decode/retrace/retracebin.h"
#include "decode/retrace/retracetext.h"

int
retrace_decode(struct in *in, const struct sink *sink, const void *options)
{
	struct retrace_out t = {.in = in,
	    .sink = sink,
	    .e = ev_new(sink, EV_SAMPLE, STR(UNIT_INSNS)),
	    .given = ((const struct retrace_options *)options)->isa};
	struct str head = in_peek(in, 1);

	t.e.value = t.e.self = 1;
	t.e.has_addr = true;
	if (head.n > 0 && head.p[0] == RETRACE_MAGIC[0])
		head = in_peek(in, strlen(RETRACE_MAGIC));
	if (str_begins(head, STR(RETRACE_MAGIC)))
		retracebin_read(&t);
	else
		retracetext_read(&t);
	if (t.e.time == 0 && in->state == IN_SOUND)
		in_note(in, "the trace has a header but no instructions");
	return in_result(in);
}
