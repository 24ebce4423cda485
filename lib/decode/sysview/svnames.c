#include "decode/sysview/svnames.h"
#include "decode/sysview/svpacket.h"
#include "event/cell.h"

enum { MAX_NAMES = 100000 };

/* How to name what has no name. */
static const struct {
	const char *prefix;
	bool is_address;
} defaults[] = {
    [SVNAMES_TASK] = {"task", true},
    [SVNAMES_ISR] = {"isr", false},
    [SVNAMES_TIMER] = {"timer", true},
    [SVNAMES_MARKER] = {"marker", false},
    [SVNAMES_CALL] = {"api", false},
};

void
svnames_init(struct svnames *names)
{
	names->map = (struct map)MAP(struct buf, MAX_NAMES);
}

void
svnames_free(struct svnames *names)
{
	MAP_EACH(struct buf, name, &names->map)
		buf_free(name);
	map_free(&names->map);
}

int
svnames_set(
    struct svnames *names, struct in *in, enum svnames_kind kind, uint32_t id, struct str text)
{
	uint32_t key[] = {kind, id};
	struct buf *name = map_get(&names->map, MAP_KEY(key));

	if (name == NULL)
		return in_limit(in, "100,000 names");
	name->n = 0;
	text = str_trim(str_cut(&text, '\0'));
	if (text.n > 0)
		cell_escape(name, text);
	return 0;
}

int
svnames_describe(struct svnames *names, struct in *in, struct str description)
{
	while (description.n > 0) {
		struct str value = str_cut(&description, ','), key = str_trim(str_cut(&value, '='));
		uint64_t id;

		if (str_skipnocase(&key, "I#") && num_parseany(key, &id) && id <= UINT32_MAX &&
		    svnames_set(names, in, SVNAMES_ISR, (uint32_t)id, value) < 0)
			return -1;
	}
	return 0;
}

/* Like str_word, but a spreadsheet's separators and quotes count as blanks. */
static struct str
next_field(struct str *rest)
{
	const struct str separators = STR(" \t,;\"");
	struct str field;

	while (rest->n > 0 && str_has(separators, rest->p[0]))
		*rest = str_from(*rest, 1);
	field = (struct str){rest->p, 0};
	while (field.n < rest->n && !str_has(separators, field.p[field.n]))
		field.n++;
	*rest = str_from(*rest, field.n);
	return field;
}

int
svnames_readcalls(struct in *in, void *context)
{
	struct str line;

	while (in_typedline(in, &line) > 0) {
		struct str number = next_field(&line), name = next_field(&line);
		uint64_t id;

		if (!num_parseany(number, &id) || id > SVPACKET_MAXID || name.n == 0)
			continue;
		if (svnames_set(context, in, SVNAMES_CALL, (uint32_t)id, name) < 0)
			return -1;
		in->has_rows = true;
	}
	if (!in->has_rows)
		return in_wrongkind(
		    in, "no line like \"35 vTaskDelay\": -N takes the SYSVIEW_*.txt of your RTOS");
	return in_result(in);
}

void
svnames_get(const struct svnames *names, enum svnames_kind kind, uint32_t id, struct buf *to)
{
	uint32_t key[] = {kind, id};
	const struct buf *name = map_find(&names->map, MAP_KEY(key));

	if (name != NULL && name->n > 0) {
		buf_set(to, buf_str(name));
		return;
	}
	buf_set(to, str_of(defaults[kind].prefix));
	(defaults[kind].is_address ? buf_addhex : buf_addnumber)(to, id);
}
