/*
 * A linker leaves the debug information of the functions that it discards at address 0, where it
 * lies over any low code. This moves it, in a copy of the file that is meant for addr2line.
 */
#ifndef DISCARDED_H
#define DISCARDED_H

#include <stdint.h>

#include "base/str.h"

/* Bytes that may be changed. A zeroed one is a section that the file lacks. */
struct dwarf_section {
	char *p;
	size_t n;
};

struct dwarf {
	struct dwarf_section line, info, abbrev, rnglists, addr, aranges;
	size_t word; /* the size of an address: 4 or 8 */
	bool big_endian, compressed;
};

enum discarded { DISCARDED_NONE, DISCARDED_MOVED, DISCARDED_UNREADABLE };

/*
 * Moves all that starts at 0 to `grave`, where there is no code. With a symbol at 0, a lone
 * sequence of lines there is real if it lies over no other. Damaged, compressed or missing
 * sections are unreadable. They are of use only after DISCARDED_MOVED.
 */
enum discarded discarded_move(const struct dwarf *d, uint64_t grave, bool symbol_at_zero);

#endif
