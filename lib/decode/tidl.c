#include <inttypes.h>

#include "decode/tidl.h"
#include "base/map.h"
#include "decode/ending.h"
#include "io/csv.h"

/* The rows of a TIDL timestamp log: frame,COMPONENT:API:PHASE,microseconds[,type,id]. */

enum tidl_component { TIDL_EOP, TIDL_EO1, TIDL_EO2, TIDL_COMPONENTS };
enum tidl_call { TIDL_PFSA, TIDL_PFW, TIDL_RAN, TIDL_CALLS };
enum tidl_phase { TIDL_START, TIDL_END, TIDL_PHASES };

struct tidl_device {
	bool known, eve;
	uint32_t id;
};

struct tidl_row {
	uint64_t frame, microseconds;
	enum tidl_component component;
	enum tidl_call call;
	enum tidl_phase phase;
	struct tidl_device device;
};

/* Set `in`, and zero the rest. */
struct tidl_rows {
	struct in *in;
	int sep; /* 0 until the first row */
	struct csv csv;
};

#define NO_LOG "not a TIDL timestamp log: no row like 0,EO1:PFSA:Start,1540246078000000"

enum { MAXTITLE = 50 }; /* lines above the first row */

static const char *const tidl_components[TIDL_COMPONENTS] = {"eop", "eo1", "eo2"};
static const char *const tidl_calls[TIDL_CALLS] = {"pfsa", "pfw", "ran"};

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

/* Returns as in_line does. */
static int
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

enum { WHOLE = TIDL_CALLS, FRAME = TIDL_COMPONENTS };

#define NONE UINT64_MAX

/* Beside TIDL's own stamps are those of each WHOLE component, and of the whole FRAME. */
struct frame {
	uint64_t number;
	uint64_t stamps[FRAME + 1][WHOLE + 1][TIDL_PHASES];
	struct tidl_device devices[TIDL_COMPONENTS];
	unsigned components; /* a bit for each that has a row, stale or not */
	unsigned repeats;    /* stamps that came again, with another time */
	bool near_damage, running;
};

struct point {
	unsigned char component, call, phase;
};

/* The order in which a frame runs. It settles equal times, outer before inner. */
static const struct point order[] = {{FRAME, WHOLE, TIDL_START}, {TIDL_EOP, WHOLE, TIDL_START},
    {TIDL_EOP, TIDL_PFSA, TIDL_START}, {TIDL_EO1, WHOLE, TIDL_START},
    {TIDL_EO1, TIDL_PFSA, TIDL_START}, {TIDL_EO1, TIDL_PFSA, TIDL_END},
    {TIDL_EOP, TIDL_PFSA, TIDL_END}, {TIDL_EOP, TIDL_PFW, TIDL_START},
    {TIDL_EOP, TIDL_RAN, TIDL_START}, {TIDL_EO1, TIDL_PFW, TIDL_START},
    {TIDL_EO1, TIDL_PFW, TIDL_END}, {TIDL_EO1, WHOLE, TIDL_END}, {TIDL_EO2, WHOLE, TIDL_START},
    {TIDL_EO2, TIDL_PFSA, TIDL_START}, {TIDL_EO2, TIDL_PFSA, TIDL_END},
    {TIDL_EO2, TIDL_PFW, TIDL_START}, {TIDL_EO2, TIDL_PFW, TIDL_END}, {TIDL_EO2, WHOLE, TIDL_END},
    {TIDL_EOP, TIDL_RAN, TIDL_END}, {TIDL_EOP, TIDL_PFW, TIDL_END}, {TIDL_EOP, WHOLE, TIDL_END},
    {FRAME, WHOLE, TIDL_END}};

struct stamp {
	uint64_t time;
	const struct frame *frame;
	size_t rank; /* in `order` */
};

struct log {
	struct in *in;
	struct map frames;
	unsigned components; /* of all the frames */
	ARRAY(struct stamp) stamps;
};

static uint64_t *
stamp_at(struct frame *f, size_t rank)
{
	return &f->stamps[order[rank].component][order[rank].call][order[rank].phase];
}

static void
read_frames(struct log *log)
{
	struct tidl_rows rows = {.in = log->in};
	struct tidl_row row;
	struct frame *f = NULL;

	while (tidlrows_next(&rows, &row) > 0) {
		bool lost = in_lost(log->in);
		uint64_t *stamp;

		if (lost && f != NULL)
			f->near_damage = true;
		if ((f = map_get(&log->frames, MAP_KEY(row.frame))) == NULL) {
			in_limit(log->in, "1,000,000 tracks: each frame is one");
			break;
		}
		if (f->components == 0)
			memset(f->stamps, 0xff, sizeof f->stamps);
		f->number = row.frame;
		f->near_damage |= lost;
		stamp = &f->stamps[row.component][row.call][row.phase];
		/* After two repeats, even a new stamp is taken to be another log's. */
		if (*stamp != NONE || f->repeats >= 2) {
			f->repeats += *stamp != row.microseconds;
			in_badline(log->in,
			    "frame %" PRIu64
			    " has this stamp already; if logs were joined, give each as a file",
			    row.frame);
			continue;
		}
		f->components |= 1U << row.component;
		log->components |= f->components;
		*stamp = row.microseconds;
		if (row.device.known)
			f->devices[row.component] = row.device;
	}
	if ((in_lost(log->in) || log->in->state != IN_OK) && f != NULL)
		f->near_damage = true;
	csv_free(&rows.csv);
}

/* A reused slot keeps an older frame's stamps, which precede the outermost PFSA:Start. */
static void
drop_stale(struct log *log, struct frame *f)
{
	uint64_t begun = NONE;

	for (int c = 0; c < TIDL_COMPONENTS && begun == NONE; c++)
		begun = f->stamps[c][TIDL_PFSA][TIDL_START];
	for (size_t rank = 0; rank < COUNT(order) && begun != NONE; rank++) {
		if (*stamp_at(f, rank) >= begun)
			continue;
		*stamp_at(f, rank) = NONE;
		in_note(log->in,
		    "a stale stamp of frame %" PRIu64
		    " is dropped: it precedes the frame's start, so an "
		    "older frame left it",
		    f->number);
	}
}

/* A frame runs on if its outermost component has no end. Its totals then get only their starts. */
static void
leave_running(struct frame *f, uint64_t first)
{
	for (int c = 0; c < TIDL_COMPONENTS; c++) {
		uint64_t start = f->stamps[c][TIDL_PFSA][TIDL_START];

		if (start == NONE)
			continue;
		if (f->stamps[c][TIDL_PFW][TIDL_END] == NONE) {
			f->stamps[c][WHOLE][TIDL_START] = start;
			f->stamps[FRAME][WHOLE][TIDL_START] = first;
			f->running = true;
		} else if (!f->running) {
			return;
		}
	}
}

static void
add_totals(struct log *log, struct frame *f)
{
	uint64_t first = NONE, last = 0;
	bool finished = true;

	/* Damage may have taken a whole component, and the frame must not then pass as finished. */
	if (f->near_damage)
		f->components = log->components;
	for (int c = 0; c < TIDL_COMPONENTS; c++) {
		uint64_t start = f->stamps[c][TIDL_PFSA][TIDL_START],
			 end = f->stamps[c][TIDL_PFW][TIDL_END];

		f->devices[c].known &= start != NONE;
		if (end != NONE && start <= end) {
			f->stamps[c][WHOLE][TIDL_START] = start;
			f->stamps[c][WHOLE][TIDL_END] = end;
		} else if (f->components >> c & 1) {
			finished = false;
		}
	}
	for (size_t rank = 0; rank < COUNT(order); rank++)
		if (*stamp_at(f, rank) != NONE) {
			first = MIN(first, *stamp_at(f, rank));
			last = MAX(last, *stamp_at(f, rank));
		}
	if (finished) {
		f->stamps[FRAME][WHOLE][TIDL_START] = first;
		f->stamps[FRAME][WHOLE][TIDL_END] = last;
	} else {
		in_note(log->in, "frame %" PRIu64 " is unfinished, so it has no total", f->number);
		if (!f->near_damage)
			leave_running(f, first);
	}
}

static int
by_time(const void *left, const void *right)
{
	const struct stamp *a = left, *b = right;

	if (a->time != b->time)
		return ORDER(a->time, b->time);
	return a->frame != b->frame ? ORDER(a->frame->number, b->frame->number) :
				      ORDER(a->rank, b->rank);
}

static struct str
devices(struct buf *text, const struct frame *f, int component)
{
	text->n = 0;
	for (int c = TIDL_EO1; c <= TIDL_EO2; c++) {
		if (!f->devices[c].known ||
		    (component != c && component != TIDL_EOP && component != FRAME))
			continue;
		if (text->n > 0)
			buf_addc(text, '+');
		buf_add(text, f->devices[c].eve ? STR("EVE") : STR("DSP"));
		buf_addnumber(text, f->devices[c].id + 1);
	}
	return cell_of(text);
}

static void
put_stamps(const struct log *log, const struct sink *sink)
{
	struct ev e = ev_new(sink, EV_START, STR(UNIT_NS));
	struct buf track = {0}, module = {0}, name = {0};

	for (size_t i = 0; i < log->stamps.n; i++) {
		const struct stamp *s = &log->stamps.at[i];
		struct point point = order[s->rank];

		track.n = 0;
		buf_addnumber(&track, s->frame->number);
		buf_set(&name,
		    str_of(point.component == FRAME ? "frame" : tidl_components[point.component]));
		if (point.call != WHOLE) {
			buf_addc(&name, ':');
			buf_add(&name, str_of(tidl_calls[point.call]));
		}
		e.kind = point.phase == TIDL_START ? EV_START : EV_STOP;
		e.time = (s->time - log->stamps.at[0].time) * 1000;
		e.track = buf_str(&track);
		e.module = devices(&module, s->frame, point.component);
		e.name = buf_str(&name);
		ev_write(sink->out, &e);
	}
	MAP_EACH(const struct frame, f, &log->frames) {
		if (!f->running)
			continue;
		track.n = 0;
		buf_addnumber(&track, f->number);
		ending_write(sink, buf_str(&track), e.time, e.unit);
	}
	buf_free(&track);
	buf_free(&module);
	buf_free(&name);
}

int
tidl_decode(struct in *in, const struct sink *sink, const void *unused)
{
	struct log log = {.in = in, .frames = MAP(struct frame, EV_MAXTRACKS)};

	(void)unused;
	read_frames(&log);
	MAP_EACH(struct frame, f, &log.frames) {
		drop_stale(&log, f);
		add_totals(&log, f);
		for (size_t rank = 0; rank < COUNT(order); rank++)
			if (*stamp_at(f, rank) != NONE)
				*ARRAY_PUSH(log.stamps) =
				    (struct stamp){*stamp_at(f, rank), f, rank};
	}
	ARRAY_SORT(log.stamps, by_time);
	put_stamps(&log, sink);
	mem_free(log.stamps.at);
	map_free(&log.frames);
	return in_result(in);
}
