#include <stdlib.h>

#include "event/demangle.h"
#include "base/map.h"

enum { PATIENCE = 20 }; /* seconds */

/* _Z begins C++'s names and Rust's older ones, and _R its newer. _ZERO and _Reset are C's. */
static bool
is_mangled(struct str name)
{
	if (!str_begins(name, STR("_Z")) &&
	    !(str_begins(name, STR("_R")) && name.n > 2 && str_has(STR("CIMNXY"), name.p[2])))
		return false;
	for (size_t i = 2; i < name.n; i++)
		if (ascii_isdigit(name.p[i]) || (name.p[i] >= 'a' && name.p[i] <= 'z'))
			return true;
	return false;
}

/* Starts it, and checks it on a name whose answer is known. */
static bool
start(struct demangler *d, const char *option)
{
	struct str line;

	if (!coproc_start(
		&d->process, (const char *const[]){d->program, "-n", option, NULL}, d->patience))
		return false;
	coproc_send(&d->process, STR("_Z1fv"));
	return coproc_line(&d->process, &line) &&
	    (str_eq(line, STR("f()")) || coproc_fail(&d->process, "does not demangle"));
}

struct str
demangle_name(struct demangler *d, struct str name)
{
	struct str line;

	if (!is_mangled(name))
		return name;
	/* GNU's needs -i to write std::string and the like in short; LLVM's has no such option. */
	if (!d->tried && !start(d, "-i") && !d->process.timed_out)
		start(d, NULL);
	d->tried = true;
	if (d->process.pid == 0)
		return name;
	coproc_send(&d->process, name);
	return coproc_line(&d->process, &line) && line.n > 0 ? line : name;
}

/* c++filt is asked once for each name. */
static struct str
demangled_word(struct str word)
{
	static struct demangler demangler = {.patience = PATIENCE};
	static struct map known = MAP(struct str, MAP_UNLIMITED);
	struct str *name = map_get(&known, word);

	if (name->n == 0) {
		const char *program = getenv("CXXFILT");

		demangler.program = program != NULL && program[0] != '\0' ? program : "c++filt";
		*name = arena_copy(&known.arena, demangle_name(&demangler, word));
	}
	return *name;
}

static bool
is_in_symbol(char c)
{
	return ascii_isalnum(c) || c == '_' || c == '.' || c == '$' || (c & 0x80) != 0;
}

struct str
demangle_text(struct str text)
{
	static struct buf result;
	size_t copied = 0;

	if (!swar_has(text, 'Z') && !swar_has(text, 'R'))
		return text;
	result.n = 0;
	for (size_t start = 0, end; start < text.n; start = end + 1) {
		struct str word;

		for (end = start; end < text.n && is_in_symbol(text.p[end]);)
			end++;
		word = (struct str){text.p + start, end - start};
		if (is_mangled(word)) {
			buf_add(&result, (struct str){text.p + copied, start - copied});
			buf_add(&result, demangled_word(word));
			copied = end;
		}
	}
	if (copied == 0)
		return text;
	buf_add(&result, str_from(text, copied));
	return buf_str(&result);
}
