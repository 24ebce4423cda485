#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "span/calls.h"
#include "event/evread.h"
#include "event/evparse.h"
#include "decode/cprof.h"
#include "decode/ds5/ds5.h"
#include "sym/elf.h"
#include "sym/ds5listing.h"
#include "sym/nm.h"
#include "sym/pickle.h"
#include "decode/renode/renode.h"
#include "decode/retrace/retrace.h"
#include "decode/tidl/tidl.h"
#include "decode/xous/xous.h"
#include "stats/gate.h"
#include "span/pair.h"
#include "stats/series.h"
#include "table/show.h"
#include "cli/kinds.h"

#define REQUIRE(promise) require(promise, #promise)

static void
require(bool kept, const char *promise)
{
	if (!kept) {
		fprintf(stderr, "broken: %s\n", promise);
		abort();
	}
}

static void
close_input(struct in *in)
{
	REQUIRE(in->state == IN_SOUND || in->error.text[0] != '\0');
	in_free(in);
}

/* Requires events that can be read back. Frees them, and returns starts less stops. */
static int64_t
check_events(struct out *out)
{
	int64_t open = 0;
	struct in in;
	struct ev e;

	in_mem(&in, buf_str(&out->buf));
	while (evread_row(&in, &e) > 0)
		open += (e.kind == EV_START) - (e.kind == EV_STOP);
	require(in.state == IN_SOUND, in.error.text);
	in_free(&in);
	buf_free(&out->buf);
	return open;
}

static void
decode(struct str bytes, int (*decoder)(struct in *, const struct sink *, const void *),
    const void *options)
{
	struct out out = {.fd = OUT_MEMORY};
	struct in in;

	in_mem(&in, bytes);
	REQUIRE((decoder(&in, &(struct sink){&out, 1}, options) < 0) == (in.state != IN_SOUND));
	close_input(&in);
	check_events(&out);
}

static void
xous(struct str bytes)
{
	struct xous_options options = {.rate = {10, bytes.n % 3 + 1}};

	xousnames_init(&options.names);
	xousnames_resolve(&options.names);
	decode(bytes, xous_decode, &options);
	xous_parsefields(&options, "stop=24,key=7:0");
	decode(bytes, xous_decode, &options);
	xousnames_free(&options.names);
}

static void
xousnames(struct str bytes)
{
	struct xous_options options = {.rate = {10, 1}};
	struct in in;

	xousnames_init(&options.names);
	in_mem(&in, bytes);
	xousnames_readpids(&in, &options.names);
	close_input(&in);
	in_mem(&in, bytes);
	xousnames_readfiles(&in, &options.names);
	close_input(&in);
	xousnames_resolve(&options.names);
	decode(STR("\1\0\x20\x19\1\0\0\0\1\0\x20\x01\2\0\0\0"), xous_decode, &options);
	xousnames_free(&options.names);
}

static void
ds5(struct str bytes)
{
	decode(bytes, ds5_decode, &(struct ds5_options){.isa = ISA_NONE});
	decode(bytes, ds5_decode, &(struct ds5_options){.rate = {1000, 33}, .isa = ISA_THUMB});
}

static void
renode(struct str bytes)
{
	struct out out = {.fd = OUT_MEMORY};
	struct in in;

	decode(bytes, renode_decode, &(struct renode_options){bytes.n % 2 == 0});
	in_mem(&in, bytes);
	renode_describe(&in, &(struct sink){&out, 1}, NULL);
	close_input(&in);
	buf_free(&out.buf);
}

static void
tidl(struct str bytes)
{
	decode(bytes, tidl_decode, NULL);
}

static void
cprof(struct str bytes)
{
	decode(bytes, cprof_decode, &(struct cprof_options){.rate = {1000, bytes.n % 4}});
}

static void
retrace(struct str bytes)
{
	decode(bytes, retrace_decode,
	    &(struct retrace_options){(enum isa)(bytes.n % (ISA_RISCV64 + 1))});
}

static void
symbols(struct str bytes, int (*load)(struct in *, struct symtab *))
{
	struct symtab symtab = {0};
	struct in in;

	in_mem(&in, bytes);
	if (load(&in, &symtab) == 0) {
		sym_finish(&symtab);
		for (size_t i = 0; i < symtab.lookup.starts.n; i++) {
			uint64_t addr = symtab.lookup.starts.at[i];
			const struct sym *s = sym_find(&symtab, addr);

			REQUIRE(s == NULL || s->label.n == 0 ||
			    (cell_isescaped(s->label) && s->entry.addr <= addr && addr <= s->last));
		}
	}
	close_input(&in);
	sym_free(&symtab);
}

static void
elf(struct str bytes)
{
	symbols(bytes, elf_load);
}

static void
nm(struct str bytes)
{
	symbols(bytes, nm_load);
}

static void
pickle(struct str bytes)
{
	symbols(bytes, pickle_load);
}

static void
listing(struct str bytes)
{
	symbols(bytes, ds5listing_load);
}

/* A row that the fast path took must mean the same to the portable one. */
static void
check_twins(const struct ev *e)
{
	struct out fast = {.fd = OUT_MEMORY}, plain = fast;
	struct ev twin = {.line = e->line};
	struct str rest = e->line;

	for (int column = 0; column < EV_COLUMNS; column++) {
		struct str cell = str_cut(&rest, '\t');

		twin.scan.tabs[column] = (size_t)(cell.p + cell.n - e->line.p);
		REQUIRE(twin.scan.tabs[column] == e->scan.tabs[column] &&
		    (column < EV_UNIT || cell_isescaped(cell)));
	}
	REQUIRE(evparse_cells(&twin) == EV_COLUMNS);
	ev_write(&fast, e);
	ev_write(&plain, &twin);
	REQUIRE(str_eq(buf_str(&fast.buf), buf_str(&plain.buf)));
	buf_free(&fast.buf);
	buf_free(&plain.buf);
}

static void
events(struct str bytes)
{
	struct out spans = {.fd = OUT_MEMORY}, shown = spans;
	struct pair pair;
	struct in in;
	struct ev e;

	pair_init(&pair, &spans, bytes.n % 2 == 0);
	in_mem(&in, bytes);
	while (in.state == IN_SOUND && evread_row(&in, &e) > 0) {
		check_twins(&e);
		if (e.kind == EV_START)
			pair_start(&pair, &in, &e);
		else if (e.kind == EV_STOP)
			pair_stop(&pair, &in, &e);
		else
			ev_copy(&spans, &e);
	}
	pair_finish(&pair, true);
	show_events(&shown, bytes.n % 3 == 0 ? SHOW_MD : SHOW_TEXT, buf_str(&spans.buf));
	check_events(&spans);
	close_input(&in);
	pair_free(&pair);
	buf_free(&shown.buf);
}

static void
average(struct str bytes)
{
	struct series_set runs = {0};
	struct in in;

	series_init(&runs);
	measure_parse(bytes.n % 2 == 0 ? STR("total") : STR("p50"), &runs.measure);
	in_mem(&in, bytes);
	series_read(&in, &runs);
	close_input(&in);
	for (size_t i = 0; i < runs.series.records.n; i++)
		mem_free(((struct series *)runs.series.records.at[i])->figures.at);
	map_free(&runs.series);
	buf_free(&runs.key_list);
	buf_free(&runs.key.text);
}

/* The input is one table, or two with a form feed between. */
static void
table(struct str bytes)
{
	struct gate gate = {.column = STR(""),
	    .percent = DECIMAL(5),
	    .alpha = 0.05,
	    .rows = MAP(struct gate_row, KEY_MAXGROUPS)};
	struct str old = str_cut(&bytes, '\f');

	average(old);
	for (gate.side = GATE_OLD; gate.side <= GATE_NEW; gate.side++) {
		struct in in;

		in_mem(&in, gate.side == GATE_OLD || bytes.n == 0 ? old : bytes);
		gate_read(&in, &gate);
		close_input(&in);
	}
	gate_judge(&gate);
	for (size_t i = 0; i < gate.report.n; i++)
		REQUIRE(gate.report.at[i]->p <= 1);
	mem_free(gate.report.at);
	map_free(&gate.rows);
	buf_free(&gate.header);
	buf_free(&gate.measure);
}

/* All that is typed as an option's value, and the guess at what a wrong file is. */
static void
options(struct str bytes)
{
	struct xous_options xous_options = {0};
	struct buf text = {0};
	struct ds5_layout layout;
	struct duration duration;
	struct measure measure;
	struct rate rate;
	struct key key;
	struct decimal dec;

	kinds_foreign(bytes, KINDS_EVENTS);
	buf_add(&text, bytes);
	buf_addc(&text, '\0');
	key_parse(&key, text.p);
	xous_parsefields(&xous_options, text.p);
	ds5rows_parselayout(&layout, text.p);
	quantity_parse(bytes, &duration);
	measure_parse(bytes, &measure);
	REQUIRE(!num_parserate(bytes, &rate) || (rate.mul > 0 && rate.div > 0));
	if (decimal_parse(bytes, &dec))
		quantity_addtime(&text, dec, 3);
	buf_free(&text);
}

/* Any walk through eight functions, two bytes a step, must close every call that it opens. */
static void
calls(struct str bytes)
{
	struct function functions[8];
	struct map handlers = MAP(char, KEY_MAXGROUPS);
	struct out out = {.fd = OUT_MEMORY};
	struct calls c = {.queue = {.out = &out, .run = 1, .track = ABSENT, .unit = STR("insns")},
	    .handlers = &handlers};

	for (size_t i = 0; i < COUNT(functions); i++)
		functions[i] = (struct function){ABSENT, {&"abcdefgh"[i], 1}};
	for (size_t i = 0; i + 1 < bytes.n; i += 2) {
		unsigned addr = (unsigned char)bytes.p[i] % 128U * 2,
			 bits = (unsigned char)bytes.p[i + 1];

		c.exception = bits / 4 == 1;
		if (bits / 4 == 2)
			frames_break(&c);
		calls_step(&c,
		    &(struct insn){&functions[addr / 32], i / 2, i / 2 + 1, addr, bits / 4 != 3,
			bits / 4 == 4      ? PLACE_UNKNOWN :
			    addr % 32 == 0 ? PLACE_ENTRY :
					     PLACE_INSIDE,
			(enum flow)(bits % 4)});
	}
	frames_break(&c);
	REQUIRE(check_events(&out) == 0);
	mem_free(c.stack.at);
	mem_free(c.queue.rows.at);
	map_free(&handlers);
}

const struct harness *
harness_named(const char *name)
{
	static const struct harness all[] = {{"xous", xous}, {"xousnames", xousnames}, {"ds5", ds5},
	    {"renode", renode}, {"tidl", tidl}, {"cprof", cprof}, {"retrace", retrace},
	    {"elf", elf}, {"nm", nm}, {"pickle", pickle}, {"listing", listing}, {"events", events},
	    {"table", table}, {"options", options}, {"calls", calls}};

	for (size_t i = 0; i < COUNT(all); i++)
		if (strcmp(name, all[i].name) == 0)
			return &all[i];
	return NULL;
}
