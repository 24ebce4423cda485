#include "sym/ds5listing.h"
#include "sym/symname.h"
#include "io/csv.h"

enum part { FILES, SYMBOLS, SKIPPED };

struct listing {
	struct symtab *symtab;
	size_t first_module; /* in symtab */
	struct sym_module *module;
	ARRAY(struct sym_entry) entries;
	struct arena names;
};

static bool
take_address(struct str *rest, uint64_t *addr)
{
	struct str word = str_afterlast(str_word(rest), ':');

	return str_skipnocase(&word, "0x") && num_parsehex(word, addr);
}

/* "S:0x80001000 - S:0x80001FFF is .text" */
static void
section_line(struct listing *l, struct str line)
{
	uint64_t first, last;
	struct str name;

	if (l->module == NULL || !take_address(&line, &first) ||
	    !str_isnocase(str_word(&line), "-") || !take_address(&line, &last) ||
	    !str_isnocase(str_word(&line), "is"))
		return;
	name = str_word(&line);
	if (str_skipnocase(&name, ".text") || str_skipnocase(&name, "ER_RO"))
		sym_addcode(l->module, first, last);
}

static int
symbol_line(struct listing *l, struct in *in, struct str line)
{
	struct sym_entry entry = {.file = STR(""), .binding = SYM_LOCAL};
	struct str rest = line;

	if (!take_address(&rest, &entry.addr) || str_trim(rest).n == 0)
		return in_damaged(in, "'%.*s' is not an address and a name", QUOTE(line));
	entry.name = arena_copy(&l->names, str_trim(rest));
	if (!symname_isinternal(entry.name))
		*ARRAY_PUSH(l->entries) = entry;
	return 0;
}

/* A symbol belongs to the module that holds its address, whatever block it is listed in. */
static void
assign(const struct listing *l, struct in *in)
{
	struct ranges code = {0};
	size_t placed = 0;

	for (size_t k = l->first_module; k < l->symtab->modules.n; k++) {
		const struct sym_module *m = l->symtab->modules.at[k];

		for (size_t i = 0; i < m->code.n; i++)
			ranges_add(&code, m->code.at[i].first, m->code.at[i].last,
			    &l->symtab->modules.at[k]);
	}
	ranges_flatten(&code);
	for (size_t i = 0; i < l->entries.n; i++) {
		struct sym_module *const *owner = ranges_find(&code, l->entries.at[i].addr);

		placed += owner != NULL;
		if (owner != NULL)
			sym_add(l->symtab, *owner, l->entries.at[i]);
	}
	if (placed == 0)
		in_wrongkind(in,
		    "no function lies in a module's code: save the output of both 'info files' and "
		    "'info functions'");
	ranges_free(&code);
}

int
ds5listing_load(struct in *in, struct symtab *symtab)
{
	struct listing l = {.symtab = symtab, .first_module = symtab->modules.n};
	enum part part = FILES;
	struct str line;

	while (in->state == IN_OK && in_typedline(in, &line) > 0) {
		struct str rest = line = str_trim(line);

		if (csv_isblank(line)) {
			part = part == SKIPPED ? SYMBOLS : part;
		} else if (str_skipnocase(&rest, "Symbols from \"")) {
			l.module = sym_addmodule(symtab, str_basename(str_cut(&rest, '"')));
			part = FILES;
		} else if (str_skipnocase(&rest, "Low-level symbols")) {
			part = SYMBOLS;
		} else if (str_skipnocase(&rest, "Functions in ")) {
			part = SKIPPED;
		} else if (part == FILES) {
			section_line(&l, line);
		} else if (part == SYMBOLS &&
		    !str_seeknocase(&rest, "info f")) { /* the echo of a command */
			symbol_line(&l, in, line);
		}
	}
	assign(&l, in);
	mem_free(l.entries.at);
	arena_free(&l.names);
	return in_result(in);
}

bool
ds5listing_probe(struct str line)
{
	return str_holdsnocase(line, "Symbols from \"") ||
	    str_holdsnocase(line, "Low-level symbols");
}
