#include "sym/nm.h"
#include "sym/symname.h"
#include "io/csv.h"

/* A symbol with no size is not taken to reach one that is further off than this. */
enum { FAR = 1 << 20 };

struct list {
	ARRAY(struct sym_entry) entries, absolutes;
	struct arena names;
	bool thumb;
	size_t functions, odd;            /* those at odd addresses */
	bool lettered, unround, odd_size; /* of some function's address, or size */
};

/* Linker scripts put these after the code; they name nothing. */
static bool
is_end_marker(struct str name)
{
	static const char *const markers[] = {
	    "etext", "einittext", "text_end", "text_end__", "text_region_end"};

	while (str_skipnocase(&name, "_"))
		continue;
	return str_isanynocase(name, markers, COUNT(markers));
}

/* Takes "address [size] type name", and "type name" for an undefined symbol. */
static bool
parse_line(struct list *list, struct str line)
{
	struct str first = str_word(&line), type = str_word(&line);
	struct sym_entry entry = {.file = STR(""), .binding = SYM_GLOBAL};

	if (first.n == 1 && str_has(STR("UuwvC"), first.p[0]))
		return type.n > 0;
	str_skipnocase(&first, "0x");
	if (!num_parsehex(first, &entry.addr))
		return false;
	if (type.n > 1) {
		if (!num_parsehex(type, &entry.size))
			return false;
		type = str_word(&line);
	}
	if (type.n != 1 || ascii_isdigit(type.p[0]))
		return false;
	line = str_trim(line);
	entry.name = str_trim(str_cut(&line, '\t')); /* nm -l and kallsyms add more after a tab */
	list->thumb |= symname_isthumb(entry.name);
	if (symname_isinternal(entry.name) || str_has(STR("Nn-?"), type.p[0]))
		return true;
	if (ascii_lower(type.p[0]) == 'a') {
		if (entry.size > 0) {
			entry.name = arena_copy(&list->names, entry.name);
			entry.binding = type.p[0] == 'a' ? SYM_LOCAL : SYM_GLOBAL;
			*ARRAY_PUSH(list->absolutes) = entry;
		}
		return true;
	}
	if (str_has(STR("TtWwi"), type.p[0]) && !(entry.size == 0 && is_end_marker(entry.name))) {
		entry.name = arena_copy(&list->names, entry.name);
		if (type.p[0] == 't')
			entry.binding = SYM_LOCAL;
		else if (ascii_lower(type.p[0]) == 'w')
			entry.binding = SYM_WEAK;
		list->functions++;
		list->odd += entry.addr % 2;
		list->odd_size |= entry.size % 2 != 0;
		for (size_t i = 0; i < first.n; i++)
			list->lettered |= !ascii_isdigit(first.p[i]);
		list->unround |= entry.addr % 16 != 0;
	} else {
		entry.name = STR("");
	}
	*ARRAY_PUSH(list->entries) = entry;
	return true;
}

/* Code first, among those at one address. */
static int
by_address(const void *left, const void *right)
{
	const struct sym_entry *a = left, *b = right;

	return a->addr != b->addr ? ORDER(a->addr, b->addr) : ORDER(b->name.n, a->name.n);
}

/* The list has no sections, so the code is taken to be each run of functions. */
static void
add_code(const struct list *list, struct sym_module *m)
{
	const struct sym_entry *all = list->entries.at;
	uint64_t covered = 0; /* the end of the furthest function with a size */

	for (size_t i = 0, next = 0; i < list->entries.n; i++) {
		uint64_t first = all[i].addr, last = first;
		struct range *run = m->code.n > 0 ? &m->code.at[m->code.n - 1] : NULL;

		while (next < list->entries.n && all[next].addr <= first)
			next++;
		if (all[i].name.n == 0 || (all[i].size > 0 && !num_add(&last, all[i].size - 1)))
			continue;
		if (all[i].size > 0)
			covered = MAX(covered, last + 1);
		if (next < list->entries.n && all[next].addr - first <= FAR &&
		    (all[next].name.n > 0 || covered <= first))
			last = MAX(last, all[next].addr - 1);
		if (run != NULL && (first == 0 || first - 1 <= run->last))
			run->last = MAX(run->last, last);
		else
			sym_addcode(m, first, last);
	}
}

static void
add_module(struct list *list, struct symtab *symtab)
{
	struct sym_module *m = sym_addmodule(symtab, STR(""));

	m->open_ended = true;
	for (size_t i = 0; i < list->entries.n; i++) {
		if (list->thumb && list->entries.at[i].name.n > 0)
			list->entries.at[i].addr &= ~UINT64_C(1);
		sym_add(symtab, m, list->entries.at[i]);
	}
	for (size_t i = 0; i < list->absolutes.n; i++) {
		if (list->thumb)
			list->absolutes.at[i].addr &= ~UINT64_C(1);
		sym_addabsolute(symtab, m, list->absolutes.at[i]);
	}
	ARRAY_SORT(list->entries, by_address);
	add_code(list, m);
	/* The C library's _init has a section of its own, before .text. */
	for (size_t i = list->entries.n; i-- > 0;)
		if (list->entries.at[i].name.n > 0 &&
		    !str_eq(list->entries.at[i].name, STR("_init")))
			m->text = list->entries.at[i].addr;
}

/* Some of nm's options make a list that reads well and means something else. */
static void
check_form(struct in *in, const struct list *list)
{
	if (!list->thumb && !list->odd_size && list->odd >= 4 &&
	    5 * list->odd >= 4 * list->functions)
		in_note(in,
		    "most addresses are odd, and there is no $t: if this is Thumb code, each "
		    "function's first instruction is misnamed, so give the ELF file or use the "
		    "target's own nm");
	if (!list->lettered && list->unround && list->functions >= 8)
		in_note(in,
		    "no address has a letter in it: they are read as hex, so nm -t d will not do");
}

int
nm_load(struct in *in, struct symtab *symtab)
{
	struct list list = {0};
	struct str line;

	while (in_typedline(in, &line) > 0) {
		if (csv_isblank(line) || line.p[0] == '#' || parse_line(&list, line) ||
		    list.entries.n == 0)
			continue;
		in_damaged(in, "'%.*s' is not a line of nm's: address [size] type name%s",
		    QUOTE(line), line.p[line.n - 1] == ':' ? "; give nm one linked file" : "");
		break;
	}
	in->has_rows = list.functions + list.absolutes.n > 0;
	if (!in->has_rows)
		in_wrongkind(in,
		    "no symbols for code: this is not an ELF file, nm's output (as in '08000130 T "
		    "main', with blanks between), a pickle from profile.py or a DS-5 listing");
	else
		add_module(&list, symtab);
	check_form(in, &list);
	mem_free(list.entries.at);
	mem_free(list.absolutes.at);
	arena_free(&list.names);
	return in_result(in);
}

bool
nm_probe(struct str line)
{
	struct str first = str_word(&line), second = str_word(&line);
	uint64_t addr;

	return first.n >= 8 && num_parsehex(first, &addr) && line.n > 0 &&
	    (second.n == 1 || second.n == first.n);
}
