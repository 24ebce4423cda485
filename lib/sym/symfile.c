#include "sym/symfile.h"
#include "sym/elf.h"
#include "sym/ds5listing.h"
#include "sym/nm.h"
#include "sym/pickle.h"

int
symfile_load(struct in *in, void *symtab)
{
	struct str head = in_peek(in, IN_HEAD);

	if (head.n > 1 && head.p[0] == '\x80' && head.p[1] <= 5)
		return in_wrongkind(
		    in, "a binary pickle: save it with protocol 0, as profile.py does");
	switch (sniff((struct str){head.p, MIN(head.n, IN_HEAD)})) {
	case SNIFF_ELF: return elf_load(in, symtab);
	case SNIFF_PICKLE: return pickle_load(in, symtab);
	case SNIFF_LISTING: return ds5listing_load(in, symtab);
	default: return nm_load(in, symtab);
	}
}
