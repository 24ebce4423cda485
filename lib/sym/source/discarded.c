/*
 * DWARF 2 to 5, read only as far as is needed to find its addresses. .debug_ranges needs no
 * change, as linkers empty the ranges of discarded code there.
 */
#include "sym/source/discarded.h"
#include "base/map.h"
#include "base/swar.h"

enum { LNS_EXTENDED, LNS_ADVANCE_PC = 2, LNS_CONST_ADD_PC = 8, LNS_FIXED_ADVANCE_PC };
enum { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS };
enum { UT_COMPILE = 1, UT_PARTIAL = 3, UT_SKELETON };
enum { AT_LOW_PC = 0x11, AT_HIGH_PC };
enum { FORM_ADDR = 1, FORM_REF_ADDR = 0x10, FORM_INDIRECT = 0x16, FORM_IMPLICIT_CONST = 0x21 };

struct job {
	const struct dwarf *dwarf;
	uint64_t grave;
	bool damaged;
	/* Of the sequences of lines: */
	size_t at_zero;    /* how many start at 0 */
	uint64_t zero_end; /* where the last of those ends */
	uint64_t lowest;   /* the first address of any other */
};

/* What is left to read. Past the end it gives zeros, and the job is damaged. */
struct cursor {
	struct dwarf_section rest;
	struct job *job;
	size_t offset_size; /* in a unit: 4, or 8 for 64-bit DWARF */
};

static bool
more(const struct cursor *c)
{
	return c->rest.n > 0 && !c->job->damaged;
}

/* Passes n bytes, and gives a cursor for them. */
static struct cursor
take(struct cursor *c, uint64_t n)
{
	struct cursor part = *c;

	if (n > c->rest.n) {
		c->job->damaged = true;
		n = 0;
	}
	part.rest.n = (size_t)n;
	if (n > 0)
		c->rest = (struct dwarf_section){c->rest.p + n, c->rest.n - (size_t)n};
	return part;
}

static uint64_t
fixed(struct cursor *c, size_t size)
{
	struct dwarf_section bytes = take(c, size).rest;

	return swar_get(bytes.p, bytes.n, c->job->dwarf->big_endian);
}

static uint64_t
leb(struct cursor *c)
{
	uint64_t value = 0, byte = 0x80;

	for (unsigned shift = 0; byte >= 0x80; shift += 7) {
		byte = fixed(c, 1);
		value |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return value;
}

static uint64_t
address(struct cursor *c)
{
	return fixed(c, c->job->dwarf->word);
}

static void
put_address(struct cursor c, uint64_t addr)
{
	struct dwarf_section bytes = take(&c, c.job->dwarf->word).rest;

	for (size_t i = 0; i < bytes.n; i++, addr >>= 8)
		bytes.p[c.job->dwarf->big_endian ? bytes.n - 1 - i : i] = (char)(addr & 0xff);
}

/* Passes an address, and moves it if it is 0. */
static void
move_address(struct cursor *c)
{
	struct cursor at = *c;

	if (address(c) == 0)
		put_address(at, c->job->grave);
}

static bool
next_unit(struct cursor *section, struct cursor *unit, uint64_t *version)
{
	do {
		uint64_t length;

		if (!more(section))
			return false;
		length = fixed(section, 4);
		section->offset_size = length == UINT32_MAX ? 8 : 4;
		*unit = take(section, length == UINT32_MAX ? fixed(section, 8) : length);
	} while (unit->rest.n == 0); /* padding */
	*version = fixed(unit, 2);
	return true;
}

struct line_header {
	uint64_t step, line_range, opcode_base;
	struct cursor operand_counts;
};

static struct line_header
read_line_header(struct cursor *unit, uint64_t version)
{
	struct line_header h;
	struct cursor c;

	take(unit, version >= 5 ? 2 : 0); /* sizes of addresses and segments */
	c = take(unit, fixed(unit, unit->offset_size));
	h.step = fixed(&c, 1);
	take(&c, version >= 4 ? 3 : 2); /* operations an instruction, is_stmt and line_base */
	h.line_range = fixed(&c, 1);
	h.opcode_base = fixed(&c, 1);
	h.operand_counts = c;
	c.job->damaged |= h.line_range == 0;
	return h;
}

/* Passes the operands of any opcode but an extended one. Gives what it adds to the address. */
static uint64_t
advance(struct cursor *c, const struct line_header *h, uint64_t op)
{
	struct cursor counts = h->operand_counts;

	if (op >= h->opcode_base)
		return (op - h->opcode_base) / h->line_range * h->step;
	switch (op) {
	case LNS_ADVANCE_PC: return leb(c) * h->step;
	case LNS_CONST_ADD_PC: return (255 - h->opcode_base) / h->line_range * h->step;
	case LNS_FIXED_ADVANCE_PC: return fixed(c, 2);
	default:
		take(&counts, op - 1);
		for (uint64_t n = fixed(&counts, 1); n > 0; n--)
			leb(c);
		return 0;
	}
}

/* A sequence may set its address many times, and moves as a whole. */
static void
move_sequence(struct cursor *c, const struct line_header *h)
{
	struct job *job = c->job;
	uint64_t pc = 0, start = UINT64_MAX;

	while (more(c)) {
		uint64_t op = fixed(c, 1);
		struct cursor operands, at;

		if (op != LNS_EXTENDED) {
			pc += advance(c, h, op);
			continue;
		}
		operands = take(c, leb(c));
		op = more(&operands) ? fixed(&operands, 1) : 0;
		if (op == LNE_END_SEQUENCE)
			break;
		if (op != LNE_SET_ADDRESS)
			continue;
		at = operands;
		pc = address(&operands);
		start = start == UINT64_MAX ? pc : start;
		if (start == 0)
			put_address(at, job->grave + pc);
	}
	if (start == 0) {
		job->at_zero++;
		job->zero_end = pc;
	} else {
		job->lowest = MIN(job->lowest, start);
	}
}

static void
move_lines(struct cursor section)
{
	struct cursor unit;
	uint64_t version;

	while (next_unit(&section, &unit, &version)) {
		struct line_header h = read_line_header(&unit, version);

		while (more(&unit))
			move_sequence(&unit, &h);
	}
}

/* The cases are the DW_FORM codes, by how a value is stored. Those from 0x1f01 are GNU's. */
static void
skip_value(struct cursor *c, uint64_t form, uint64_t version)
{
	/* clang-format off */
	switch (form) {
	case 0x19: case FORM_IMPLICIT_CONST: break;
	case 0x0b: case 0x0c: case 0x11: case 0x25: case 0x29: take(c, 1); break;
	case 0x05: case 0x12: case 0x26: case 0x2a: take(c, 2); break;
	case 0x27: case 0x2b: take(c, 3); break;
	case 0x06: case 0x13: case 0x1c: case 0x28: case 0x2c: take(c, 4); break;
	case 0x0e: case 0x17: case 0x1d: case 0x1f: case 0x1f20:
	case 0x1f21: take(c, c->offset_size); break;
	case 0x07: case 0x14: case 0x20: case 0x24: take(c, 8); break;
	case 0x1e: take(c, 16); break;
	case 0x0d: case 0x0f: case 0x15: case 0x1a: case 0x1b: case 0x22: case 0x23: case 0x1f01:
	case 0x1f02: leb(c); break;
	case FORM_ADDR: address(c); break;
	case FORM_REF_ADDR: take(c, version == 2 ? c->job->dwarf->word : c->offset_size); break;
	/* Blocks, after their sizes, and a string */
	case 0x0a: take(c, fixed(c, 1)); break;
	case 0x03: take(c, fixed(c, 2)); break;
	case 0x04: take(c, fixed(c, 4)); break;
	case 0x09: case 0x18: take(c, leb(c)); break;
	case 0x08:
		while (fixed(c, 1) != 0)
			continue;
		break;
	default: c->job->damaged = true; break;
	}
	/* clang-format on */
}

/* Takes the next attribute of an abbreviation; false after the last. */
static bool
next_attribute(struct cursor *abbrev, uint64_t *name, uint64_t *form)
{
	*name = leb(abbrev);
	*form = leb(abbrev);
	if (*form == FORM_IMPLICIT_CONST)
		leb(abbrev);
	return *form != 0;
}

/* Keeps, by its code, a cursor at the attributes of each abbreviation in a table. */
static void
read_abbreviations(struct map *by_code, struct cursor table)
{
	uint64_t code, name, form;

	while (more(&table) && (code = leb(&table)) != 0) {
		leb(&table);     /* the tag */
		take(&table, 1); /* whether it has children */
		*(struct cursor *)map_get(by_code, MAP_KEY(code)) = table;
		while (next_attribute(&table, &name, &form))
			continue;
	}
}

/* With no high_pc, a low_pc of 0 is only the base of a unit's ranges, and must stay. */
static void
move_entry(struct cursor *c, struct cursor abbrev, uint64_t version)
{
	struct cursor low = {0};
	bool has_high = false;
	uint64_t name, form;

	while (next_attribute(&abbrev, &name, &form)) {
		if (form == FORM_INDIRECT)
			form = leb(c);
		if (name == AT_LOW_PC && form == FORM_ADDR)
			low = *c;
		has_high |= name == AT_HIGH_PC;
		skip_value(c, form, version);
	}
	if (has_high && low.job != NULL)
		move_address(&low);
}

/* Passes the rest of a unit's header, and finds its table. False for a unit of types. */
static bool
read_unit_header(struct cursor *unit, uint64_t version, struct cursor *table)
{
	uint64_t type = version >= 5 ? fixed(unit, 1) : UT_COMPILE;

	take(unit, version >= 5 ? 1 : 0); /* the size of an address, here or after the offset */
	take(table, fixed(unit, unit->offset_size));
	take(unit, version >= 5 ? 0 : 1);
	take(unit, type == UT_SKELETON ? 8 : 0);
	return type == UT_COMPILE || type == UT_PARTIAL || type == UT_SKELETON;
}

static void
move_entries(struct cursor section, struct cursor abbreviations)
{
	struct cursor unit;
	uint64_t version;

	while (next_unit(&section, &unit, &version)) {
		struct map by_code = MAP(struct cursor, MAP_UNLIMITED);
		struct cursor table = abbreviations;

		if (!read_unit_header(&unit, version, &table))
			continue;
		read_abbreviations(&by_code, table);
		while (more(&unit)) {
			uint64_t code = leb(&unit);
			const struct cursor *abbrev = map_find(&by_code, MAP_KEY(code));

			if (abbrev != NULL)
				move_entry(&unit, *abbrev, version);
			else if (code != 0)
				unit.job->damaged = true;
		}
		map_free(&by_code);
	}
}

static void
move_range_lists(struct cursor section)
{
	/* By DW_RLE code: a for an address, and n for a number. */
	static const char *const operands[] = {"", "n", "nn", "nn", "nn", "a", "aa", "an"};
	struct cursor unit;
	uint64_t version;

	while (next_unit(&section, &unit, &version)) {
		take(&unit, 2); /* sizes of addresses and segments */
		take(&unit, unit.offset_size * fixed(&unit, 4)); /* offsets of the lists */
		while (more(&unit)) {
			uint64_t kind = fixed(&unit, 1);

			if (kind >= COUNT(operands)) {
				unit.job->damaged = true;
				return;
			}
			for (const char *o = operands[kind]; *o != '\0'; o++)
				if (*o == 'a')
					move_address(&unit);
				else
					leb(&unit);
		}
	}
}

static void
move_address_tables(struct cursor section)
{
	struct cursor unit;
	uint64_t version;

	while (next_unit(&section, &unit, &version)) {
		take(&unit, 2); /* sizes of addresses and segments */
		while (more(&unit))
			move_address(&unit);
	}
}

static void
move_index(struct cursor section)
{
	struct cursor unit;
	uint64_t version;

	while (next_unit(&section, &unit, &version)) {
		size_t header = 3 * unit.offset_size, pair = 2 * unit.job->dwarf->word;

		take(&unit, unit.offset_size + 2); /* its unit; sizes of addresses and segments */
		take(&unit, (pair - header % pair) % pair); /* padding */
		while (more(&unit)) {
			struct cursor start = take(&unit, unit.job->dwarf->word);

			if (address(&unit) != 0) /* the length; two zeros end the list */
				move_address(&start);
		}
	}
}

enum discarded
discarded_move(const struct dwarf *d, uint64_t grave, bool symbol_at_zero)
{
	struct job job = {.dwarf = d, .grave = grave, .lowest = UINT64_MAX};

	if (d->compressed || d->line.n == 0)
		return DISCARDED_UNREADABLE;
	move_lines((struct cursor){d->line, &job, 0});
	if (job.damaged)
		return DISCARDED_UNREADABLE;
	if (job.at_zero == 0 || (job.at_zero == 1 && symbol_at_zero && job.zero_end <= job.lowest))
		return DISCARDED_NONE;
	move_entries((struct cursor){d->info, &job, 0}, (struct cursor){d->abbrev, &job, 0});
	move_range_lists((struct cursor){d->rnglists, &job, 0});
	move_address_tables((struct cursor){d->addr, &job, 0});
	move_index((struct cursor){d->aranges, &job, 0});
	return job.damaged || d->info.n == 0 ? DISCARDED_UNREADABLE : DISCARDED_MOVED;
}
