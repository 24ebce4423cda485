#include "sym/source/srcname.h"
#include "event/cell.h"
#include "sym/symname.h"

/* The symbols that share a stem, in a module or in one of its source files. */
struct namesakes {
	bool global;    /* one is global */
	bool has_local; /* in a file: one is a static function */
	size_t files;   /* in a module: how many files have such a function */
};

/* The name without its suffixes. A Rust hash stays, as it tells functions apart. */
static struct str
stem_of(struct str name)
{
	struct str stem = symname_unsuffixed(name);

	return stem.n < name.n && ascii_isdigit(name.p[stem.n]) ? name : stem;
}

/* With no file, those of the whole module. */
static struct namesakes *
namesakes_of(
    struct srcnames *names, const struct sym_module *module, struct str name, struct str file)
{
	uintptr_t id = (uintptr_t)module;

	buf_set(&names->key, MAP_KEY(id));
	buf_add(&names->key, stem_of(name));
	buf_addc(&names->key, '\t');
	buf_add(&names->key, file);
	return map_get(&names->namesakes, buf_str(&names->key));
}

/* A local f.part.0 or f.isra.0 belongs to a global f, if there is one. */
static void
count_local(struct srcnames *names, const struct sym *s)
{
	const struct sym_entry *e = &s->entry;
	struct namesakes *all = namesakes_of(names, s->module, e->name, STR(""));
	struct namesakes *here = namesakes_of(names, s->module, e->name, e->file);

	if (here->has_local || (all->global && stem_of(e->name).n < e->name.n))
		return;
	here->has_local = true;
	all->files++;
}

static void
index_module(struct srcnames *names, const struct sym_module *m)
{
	for (size_t i = 0; i < m->symbols.n; i++) {
		const struct sym *s = &m->symbols.at[i];

		*(const struct sym **)map_get(&names->labels, s->label) = s;
		if (s->entry.binding != SYM_LOCAL)
			namesakes_of(names, m, s->entry.name, STR(""))->global = true;
	}
	for (size_t i = 0; i < m->symbols.n; i++) {
		const struct sym *s = &m->symbols.at[i];

		if (s->entry.binding == SYM_LOCAL && s->entry.file.n > 0)
			count_local(names, s);
	}
}

void
srcname_init(struct srcnames *names, struct symtab *symtab, const char *cxxfilt, int patience)
{
	*names = (struct srcnames){.symtab = symtab,
	    .demangler = {.program = cxxfilt, .patience = patience},
	    .plain = MAP(struct str, MAP_UNLIMITED),
	    .namesakes = MAP(struct namesakes, MAP_UNLIMITED),
	    .labels = MAP(const struct sym *, MAP_UNLIMITED),
	    .symbols = MAP(struct str, MAP_UNLIMITED)};
	for (size_t i = 0; i < symtab->modules.n; i++)
		index_module(names, symtab->modules.at[i]);
}

/* The name of a function, from a cell with its mangled name. */
static struct str
plain_name(struct srcnames *names, struct str mangled)
{
	struct str *name = map_get(&names->plain, mangled);
	struct buf raw = {0}, cell = {0};

	if (name->n > 0)
		return *name;
	cell_unescape(&raw, mangled);
	cell_escape(&cell, symname_unsuffixed(demangle_name(&names->demangler, buf_str(&raw))));
	*name = arena_copy(&names->plain.arena, buf_str(&cell));
	buf_free(&raw);
	buf_free(&cell);
	return *name;
}

/* Leaves the name in names->text, after its file if that is needed. */
static void
qualify(struct srcnames *names, const struct sym_module *module, struct str name, struct str file)
{
	const struct namesakes *all = namesakes_of(names, module, name, STR(""));
	bool is_lambda = str_begins(name, STR("operator()")); /* inlined, with no mangled name */

	names->text.n = 0;
	if ((is_lambda && file.n > 0) ||
	    (all->files + all->global > 1 && namesakes_of(names, module, name, file)->has_local)) {
		buf_add(&names->text, file);
		buf_addc(&names->text, ':');
	}
	buf_add(&names->text, plain_name(names, name));
}

/*
 * Adds the #2 of namesakes that no file tells apart. It is in the label, or with GCC's LTO
 * comes from the suffix, which counts from f.lto_priv.0.
 */
static void
add_number(struct buf *text, const struct sym *s)
{
	struct str suffix = s->entry.name, number = str_afterlast(s->label, '#');
	uint64_t n = 1;

	if (str_seeknocase(&suffix, ".lto_priv.") && num_parse(str_cut(&suffix, '.'), &n))
		n++;
	else if (number.n < s->label.n && !num_parse(number, &n))
		return;
	if (n > 1) {
		buf_addc(text, '#');
		buf_addnumber(text, n);
	}
}

struct str
srcname_symbol(struct srcnames *names, const struct sym *sym)
{
	uintptr_t id = (uintptr_t)sym;
	struct str *name = map_get(&names->symbols, MAP_KEY(id));

	if (sym->label.n == 0)
		return UNKNOWN;
	if (name->n == 0) {
		qualify(names, sym->module, sym->entry.name,
		    sym->entry.binding == SYM_LOCAL ? sym->entry.file : STR(""));
		add_number(&names->text, sym);
		*name = arena_copy(&names->symbols.arena, buf_str(&names->text));
	}
	return *name;
}

struct str
srcname_inlined(
    struct srcnames *names, const struct sym_module *module, struct str raw, struct str path)
{
	struct buf name = {0}, file = {0};

	if (symname_isinternal(raw))
		return UNKNOWN;
	cell_escape(&name, raw);
	cell_escape(&file, str_basename(path));
	qualify(names, module, buf_str(&name), buf_str(&file));
	buf_free(&name);
	buf_free(&file);
	return buf_str(&names->text);
}

struct str
srcname_cell(struct srcnames *names, struct str cell, bool may_be_address)
{
	const struct sym *const *known = map_find(&names->labels, cell);
	const struct sym *s = known != NULL ? *known : NULL;
	struct str digits = cell;
	uint64_t addr;

	str_skipnocase(&digits, "0x");
	if (s == NULL && may_be_address && num_parsehex(digits, &addr))
		s = sym_find(names->symtab, addr);
	return s != NULL && s->label.n > 0 ? srcname_symbol(names, s) : cell;
}
