#include "common/harness.h"
#include "event/key.h"
#include "trace/calls/calls.h"

/* Any walk through eight functions, two bytes a step, must close every call that it opens. */
void
harness_run(struct str bytes)
{
	struct function functions[8];
	struct source sources[8];
	struct map handlers = MAP(char, KEY_MAXGROUPS);
	struct out out = {.fd = OUT_MEMORY};
	struct calls c = {.queue.to = {.sink = {&out, 1}, .track = ABSENT, .unit = STR("insns")},
	    .handlers = &handlers};

	for (size_t i = 0; i < COUNT(functions); i++) {
		functions[i] = (struct function){ABSENT, {&"abcdefgh"[i], 1}, i == 7};
		sources[i] = (struct source){&functions[i], {"a\tb\t", i % 3 * 2}};
	}
	for (size_t i = 0; i + 1 < bytes.n; i += 2) {
		unsigned addr = (unsigned char)bytes.p[i] % 128U * 2,
			 bits = (unsigned char)bytes.p[i + 1];
		struct insn insn = {.function = &functions[addr / 32],
		    .time = i / 2,
		    .end = i / 2 + 1,
		    .addr = addr,
		    .has_addr = bits / 4 != 3,
		    .is_piece = bits / 4 % 8 == 5,
		    .flow = (enum flow)(bits % 4),
		    .off = addr % 32};

		if (bits / 4 != 4)
			insn.place = insn.off == 0 ? PLACE_ENTRY : PLACE_INSIDE;
		c.exception = bits / 4 == 1;
		if (bits / 4 == 2)
			calls_break(&c);
		calls_step(&c, &insn, bits >= 128 ? &sources[addr / 32] : NULL);
	}
	calls_break(&c);
	REQUIRE(c.queue.rows.n == 0 && c.queue.to.open.n == 0);
	REQUIRE(harness_events(&out) == 0);
	calls_free(&c);
	map_free(&handlers);
}
