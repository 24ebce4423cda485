#include "decode/tidl/tidlrows.h"

#define NO_LOG "not a TIDL timestamp log: no row like 0,EO1:PFSA:Start,1540246078000000"

enum { MAXTITLE = 50 }; /* lines above the first row */

const char *const tidl_components[TIDL_COMPONENTS] = {"eop", "eo1", "eo2"};
const char *const tidl_calls[TIDL_CALLS] = {"pfsa", "pfw", "ran"};

/* The place of the next colon-separated word among `names`, or n. */
static int
take_word(struct str *key, const char *const *names, int n)
{
	struct str word = str_cut(key, ':');
	int i = 0;

	while (i < n && !str_isnocase(word, names[i]))
		i++;
	return i;
}

static bool
parse_key(struct str key, struct tidl_row *row)
{
	static const char *const phases[TIDL_PHASES] = {"start", "end"};

	row->component = (enum tidl_component)take_word(&key, tidl_components, TIDL_COMPONENTS);
	row->call = (enum tidl_call)take_word(&key, tidl_calls, TIDL_CALLS);
	row->phase = (enum tidl_phase)take_word(&key, phases, TIDL_PHASES);
	return key.n == 0 && row->component < TIDL_COMPONENTS && row->phase < TIDL_PHASES &&
	    row->call < (row->component == TIDL_EOP ? TIDL_CALLS : TIDL_RAN);
}

static int
parse_row(struct tidl_rows *rows, struct str line, struct tidl_row *row)
{
	const struct csv *cells = &rows->csv;
	struct in *in = rows->in;
	uint64_t type, id;
	size_t n;

	if (!csv_line(&rows->csv, line, rows->sep) || ((n = csv_used(cells)) != 3 && n != 5))
		return in_badline(in,
		    "'%.*s' is not frame,COMPONENT:API:PHASE,microseconds[,type,id]", QUOTE(line));
	if (!num_parsepadded(csv_cell(cells, 0), &row->frame))
		return in_badline(
		    in, "column 1: '%.*s' is not a frame number", QUOTE(csv_cell(cells, 0)));
	if (!parse_key(csv_cell(cells, 1), row))
		return in_badline(in, "column 2: '%.*s' is not a stamp that TIDL writes",
		    QUOTE(csv_cell(cells, 1)));
	if (!num_parsepadded(csv_cell(cells, 2), &row->microseconds) ||
	    row->microseconds > UINT64_MAX / 1000)
		return in_badline(in,
		    "column 3: '%.*s' is not a time in whole microseconds; a spreadsheet may have "
		    "rewritten it",
		    QUOTE(csv_cell(cells, 2)));
	row->device = (struct tidl_device){0};
	if (n == 3)
		return 1;
	if (row->component == TIDL_EOP || row->call != TIDL_PFSA || row->phase != TIDL_START)
		return in_badline(in, "only EO1:PFSA:Start and EO2:PFSA:Start name a device");
	if (!num_parse(csv_cell(cells, 3), &type) || type > 1 ||
	    !num_parse(csv_cell(cells, 4), &id) || id > INT32_MAX)
		return in_badline(
		    in, "columns 4 and 5: a device is type 0 (DSP) or 1 (EVE), and an id");
	row->device = (struct tidl_device){true, type == 1, (uint32_t)id};
	return 1;
}

/* The separator before a stamp's name; 0 for a title or header. */
static int
separator(struct str line)
{
	struct str rest = line;

	if (!str_seeknocase(&rest, "eop:") && !str_seeknocase(&rest, "eo1:") &&
	    !str_seeknocase(&rest, "eo2:") &&
	    !(ascii_isdigit(line.p[0]) && str_seeknocase(&rest, ":start,")))
		return 0;
	if (str_has(line, '\t'))
		return '\t';
	return str_has(line, ';') ? ';' : ',';
}

int
tidlrows_next(struct tidl_rows *rows, struct tidl_row *row)
{
	struct str line;
	int got;

	while ((got = in_line(rows->in, &line)) > 0) {
		if (csv_isblank(line))
			continue;
		if (rows->sep == 0 && (rows->sep = separator(line)) == 0) {
			if (rows->in->line >= MAXTITLE)
				break;
		} else if (parse_row(rows, line, row) > 0) {
			return 1;
		}
	}
	return got >= 0 && rows->sep == 0 ? in_wrongkind(rows->in, NO_LOG) : got;
}
