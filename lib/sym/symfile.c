#include "sym/symfile.h"
#include "sym/elf.h"
#include "sym/ds5listing.h"
#include "sym/nm.h"
#include "sym/pickle.h"
#include "io/sniff.h"

int
symfile_load(struct in *in, void *symtab)
{
	struct str head = in_peek(in, IN_HEAD);

	if (head.n > 1 && head.p[0] == '\x80' && head.p[1] <= 5)
		return in_wrongkind(
		    in, "a binary pickle: save it with protocol 0, as profile.py does");
	head.n = MIN(head.n, IN_HEAD);
	if (elf_probe(head))
		return elf_load(in, symtab);
	if (sniff_anyline(head, symfile_probepickle))
		return pickle_load(in, symtab);
	if (sniff_anyline(head, ds5listing_probe))
		return ds5listing_load(in, symtab);
	return nm_load(in, symtab);
}

bool
symfile_probepickle(struct str line)
{
	return str_begins(line, STR("((d")) || str_begins(line, STR("(dp"));
}
