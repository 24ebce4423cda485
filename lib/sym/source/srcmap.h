/* Addresses to functions, inlined or not, and lines. Each address is looked up once, and kept. */
#ifndef SRCMAP_H
#define SRCMAP_H

#include "base/map.h"
#include "sym/source/addr2line.h"
#include "sym/source/srcname.h"

/* Cells, escaped. */
struct srcmap_place {
	struct str name;
	struct str stack; /* the functions that it was inlined into; may be empty */
	struct str attrs; /* file and line; empty if there is no line */
};

struct srcmap_address {
	uint64_t addr;
	const struct sym *sym;
	const struct srcmap_place *inner; /* NULL until it is known */
	const struct srcmap_place *outer; /* of the function that has the symbol */
	bool starts_piece;                /* it is the first of f.part.0 or f.cold */
	bool lacks_debug; /* it has no line, and is not merged code, glue or a library routine */
};

struct srcmap_module {
	const struct sym_module *module;
	struct addr2line tool;
	ARRAY(struct srcmap_address *) wanted;
	bool started, has_lines;
	int copy_error; /* the errno, if a copy for addr2line could not be written */
	bool overlaid; /* address 0 has a line, which may be discarded code's and could not be moved
			*/
	bool withheld; /* so some low address was given none */
};

struct srcmap {
	struct symtab *symtab;
	const char *program; /* addr2line */
	int patience;
	bool whole_paths;
	struct srcnames names;
	struct map addresses, modules, places;
	struct buf text, raw;
};

/* `patience` is the seconds for which either program may be silent. */
void srcmap_init(struct srcmap *map, struct symtab *symtab, const char *addr2line,
    const char *cxxfilt, int patience);

/* NULL unless the address has been wanted. */
static inline const struct srcmap_address *
srcmap_find(const struct srcmap *map, uint64_t addr)
{
	return map_find(&map->addresses, MAP_KEY(addr));
}

/* Notes an address for srcmap_resolve. False if that was done before, or it is in no module. */
bool srcmap_want(struct srcmap *map, uint64_t addr);

/* Looks up all that are wanted. Where a module's addr2line fails, they stay unknown. */
void srcmap_resolve(struct srcmap *map);

struct srcmap_module *srcmap_module(struct srcmap *map, const struct sym_module *module);

/* Ends the programs that it started. */
void srcmap_stop(struct srcmap *map);

#endif
