#include "sym/source/srcmap.h"
#include "event/attr.h"
#include "sym/source/debugcopy.h"
#include "sym/symname.h"

enum { LOW = 65536 }; /* bytes that a discarded function may lie over; few are longer */

void
srcmap_init(struct srcmap *map, struct symtab *symtab, const char *addr2line, const char *cxxfilt,
    int patience)
{
	*map = (struct srcmap){.symtab = symtab,
	    .program = addr2line,
	    .patience = patience,
	    .addresses = MAP(struct srcmap_address, MAP_UNLIMITED),
	    .modules = MAP(struct srcmap_module, MAP_UNLIMITED),
	    .places = MAP(struct srcmap_place, MAP_UNLIMITED)};
	srcname_init(&map->names, symtab, cxxfilt, patience);
}

struct srcmap_module *
srcmap_module(struct srcmap *map, const struct sym_module *module)
{
	uintptr_t key = (uintptr_t)module;
	struct srcmap_module *m = map_get(&map->modules, MAP_KEY(key));

	m->module = module;
	return m;
}

bool
srcmap_want(struct srcmap *map, uint64_t addr)
{
	const struct sym *sym;
	struct srcmap_address *a;
	struct srcmap_module *m;

	if (srcmap_find(map, addr) != NULL || (sym = sym_find(map->symtab, addr)) == NULL)
		return false;
	a = map_get(&map->addresses, MAP_KEY(addr));
	*a = (struct srcmap_address){.addr = addr, .sym = sym};
	m = srcmap_module(map, sym->module);
	*ARRAY_PUSH(m->wanted) = a;
	return true;
}

static struct str
inlined_name(struct srcmap *map, const struct sym *outermost, const struct addr2line_frame *frame)
{
	return srcname_inlined(&map->names, outermost->module, frame->function, frame->path);
}

static void
add_position(struct srcmap *map, const struct addr2line_frame *frame)
{
	struct str path = frame->path;

	map->raw.n = 0;
	cell_escape(&map->raw, map->whole_paths ? path : str_basename(path));
	buf_add(&map->text, attr_name(ATTR_FILE));
	buf_addc(&map->text, '=');
	cell_addframe(&map->text, buf_str(&map->raw));
	attr_add(&map->text, ATTR_LINE, frame->line);
}

/* The place of n frames, innermost first, of which the last is the function `outermost`. */
static const struct srcmap_place *
place_of(
    struct srcmap *map, const struct sym *outermost, const struct addr2line_frame *frames, size_t n)
{
	struct srcmap_place *place;
	struct str name = srcname_symbol(&map->names, outermost), key;

	map->text.n = 0;
	for (size_t i = n; i > 1; i--) {
		if (i < n)
			buf_addc(&map->text, ';');
		cell_addframe(&map->text, name);
		name = inlined_name(map, outermost, &frames[i - 2]);
	}
	buf_addc(&map->text, '\t');
	buf_add(&map->text, name);
	buf_addc(&map->text, '\t');
	if (n > 0 && frames[0].line > 0)
		add_position(map, &frames[0]);
	place = map_get(&map->places, buf_str(&map->text));
	key = map_key(place);
	place->stack = str_cut(&key, '\t');
	place->name = str_cut(&key, '\t');
	place->attrs = key;
	return place;
}

/* A file with no folder and no line may be only from the table of symbols. */
static bool
has_debug(const struct addr2line_frame *frames, size_t n)
{
	return n > 1 || frames[0].line > 0 || str_has(frames[0].path, '/');
}

/* From the module's latest answer, which has no frames if it is not an ELF file. */
static void
settle(struct srcmap *map, struct srcmap_module *m, struct srcmap_address *a)
{
	const struct addr2line_frame *frames = m->tool.frames.at;
	size_t n = m->tool.frames.n;

	if (m->overlaid && a->addr - m->module->bias < LOW) {
		m->withheld = true;
		n = 0;
	}
	/* Clang gives line 0 to code that it merged, but still says what was inlined there. */
	if (n > 0 && frames[0].path.n == 0)
		n = 0;
	m->has_lines |= n > 0 && frames[0].line > 0;
	a->lacks_debug = (n == 0 || !has_debug(frames, n)) &&
	    !symname_islibrary(a->sym->entry.name) && !symname_isglue(a->sym->entry.name);
	a->starts_piece =
	    a->addr - m->module->bias == a->sym->entry.addr && symname_ispiece(a->sym->entry.name);
	a->inner = place_of(map, a->sym, frames, n);
	a->outer = n > 1 ? place_of(map, a->sym, frames + n - 1, 1) : a->inner;
}

/*
 * The first time that GNU's addr2line meets an inlined C++ function with no mangled name, such
 * as a static one, it gives the name of the symbol around it. The second time it is right.
 */
static bool
is_doubtful(struct srcmap *map, const struct srcmap_module *m, const struct srcmap_address *a)
{
	const struct addr2line_frame *frames = m->tool.frames.at;
	size_t n = m->tool.frames.n;
	struct str outermost = srcname_symbol(&map->names, a->sym), innermost;

	if (n < 2)
		return false;
	innermost = inlined_name(map, a->sym, &frames[0]);
	return str_eq(innermost, UNKNOWN) || str_eq(innermost, outermost) ||
	    str_eq(frames[0].function, frames[n - 1].function);
}

/* Leaves wanted only those whose answer is in doubt, and none if this is the last try. */
static void
ask(struct srcmap *map, struct srcmap_module *m, bool last_try)
{
	size_t n = m->wanted.n;
	uint64_t bias = m->module->bias;

	m->wanted.n = 0;
	for (size_t i = 0; i < n; i++)
		addr2line_ask(&m->tool, m->wanted.at[i]->addr - bias);
	addr2line_endbatch(&m->tool);
	for (size_t i = 0; i < n && addr2line_answer(&m->tool, m->wanted.at[i]->addr - bias); i++)
		if (!last_try && is_doubtful(map, m, m->wanted.at[i]))
			m->wanted.at[m->wanted.n++] = m->wanted.at[i];
		else
			settle(map, m, m->wanted.at[i]);
}

/* addr2line inherits the copy, which so needs no name, and is gone however either ends. */
static void
start_tool(struct srcmap *map, struct srcmap_module *m)
{
	struct debugcopy copy = debugcopy_make(map->symtab, m->module, map->program, map->patience);
	char inherited[sizeof "/dev/fd/" + NUM_ROOM];
	const char *path = m->module->path;

	m->started = true;
	m->copy_error = copy.error;
	if (copy.file != NULL) {
		snprintf(inherited, sizeof inherited, "/dev/fd/%d", fileno(copy.file));
		path = inherited;
	}
	if (copy.error == 0)
		addr2line_start(&m->tool, map->program, path, map->patience);
	if (copy.file != NULL)
		fclose(copy.file);
	if (copy.unreadable) {
		addr2line_ask(&m->tool, 0);
		addr2line_endbatch(&m->tool);
		m->overlaid = addr2line_answer(&m->tool, 0) && m->tool.frames.at[0].line > 0;
	}
}

static void
resolve_module(struct srcmap *map, struct srcmap_module *m)
{
	if (!m->module->elf) {
		for (; m->wanted.n > 0; m->wanted.n--)
			settle(map, m, m->wanted.at[m->wanted.n - 1]);
		return;
	}
	if (!m->started)
		start_tool(map, m);
	ask(map, m, false);
	if (m->wanted.n > 0)
		ask(map, m, true);
}

void
srcmap_resolve(struct srcmap *map)
{
	MAP_EACH(struct srcmap_module, m, &map->modules) {
		if (m->wanted.n > 0)
			resolve_module(map, m);
	}
}

void
srcmap_stop(struct srcmap *map)
{
	MAP_EACH(struct srcmap_module, m, &map->modules) {
		coproc_stop(&m->tool.process);
	}
	coproc_stop(&map->names.demangler.process);
}
