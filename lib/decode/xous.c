#include <inttypes.h>
#include <stdio.h>

#include "decode/xous.h"
#include "decode/ending.h"
#include "decode/probe.h"
#include "decode/ticks.h"
#include "event/cell.h"
#include "io/csv.h"

struct files {
	struct str path[XOUS_FILES];
};

/* The usual image since March 2024. */
static const char *const usual_processes[XOUS_PIDS] = {NULL, "kernel", "xous-ticktimer", "xous-log",
    "xous-names", "xous-susres", "graphics-server", "early_settings", "keyboard", "spinor", "llio",
    "com", "net", "dns", "gam", "ime-frontend", "ime-plugin-shell", "codec", "modals", "root-keys",
    "trng", "sha2", "jtag", "status", "shellchat", "pddb", "usb-device-xous", "vault"};

static struct str
numbered(struct xous_names *names, const char *prefix, size_t number)
{
	char text[NUM_ROOM];

	snprintf(text, sizeof text, "%s%u", prefix, (unsigned)number);
	return cell_keep(&names->text, str_of(text));
}

/* A process is the same in any letter case. */
static struct files *
files_of(struct xous_names *names, struct str process)
{
	struct buf lower = {0};
	struct files *files;

	for (size_t i = 0; i < process.n; i++)
		buf_addc(&lower, ascii_lower(process.p[i]));
	files = map_get(&names->paths, buf_str(&lower));
	buf_free(&lower);
	return files;
}

static void
set_path(struct xous_names *names, struct str process, uint64_t id, struct str path)
{
	files_of(names, cell_keep(&names->text, process))->path[id] = cell_keep(&names->text, path);
}

void
xousnames_init(struct xous_names *names)
{
	*names = (struct xous_names){.paths = MAP(struct files, MAP_UNLIMITED)};
	for (size_t pid = 0; pid < XOUS_PIDS; pid++)
		if (usual_processes[pid] != NULL)
			names->process[pid] = str_of(usual_processes[pid]);
	set_path(names, STR("pddb"), 0, STR("services/pddb/src/main.rs"));
	set_path(names, STR("pddb"), 1, STR("services/pddb/src/backend/dictionary.rs"));
	set_path(names, STR("shellchat"), 2, STR("services/shellchat/src/cmds/pddb_cmd.rs"));
	set_path(names, STR("vault"), 1, STR("apps/vault/src/actions.rs"));
}

/* Whether a line of a build log is "PID 2: name", perhaps after a time stamp or in quotes. */
static bool
pid_line(struct str line, uint64_t *pid, struct str *name)
{
	struct str rest = line;
	bool quoted = str_skipnocase(&rest, "\""), first;

	rest = str_trim(rest);
	first = str_skipnocase(&rest, "PID");
	if (!first && !str_seeknocase(&rest, " PID ") && !str_seeknocase(&rest, "\tPID "))
		return false;
	if (!str_has(rest, ':') || !num_parse(str_trim(str_cut(&rest, ':')), pid))
		return false;
	*name = str_trim(quoted ? str_cut(&rest, '"') : rest);
	return name->n > 0 && !str_has(*name, ' ');
}

int
xousnames_readpids(struct in *in, void *context)
{
	struct xous_names *names = context;
	struct str line, name;
	uint64_t pid;

	memset(names->process, 0, sizeof names->process);
	while (in_typedline(in, &line) > 0) {
		if (!pid_line(line, &pid, &name))
			continue;
		in->has_rows = true;
		if (pid >= XOUS_PIDS) {
			in_warn(in,
			    "a log has room only for PIDs up to 31; a higher one shows as PID "
			    "minus 32");
			continue;
		}
		name = cell_keep(&names->text, name);
		if (names->process[pid].n > 0 && !str_eq(names->process[pid], name))
			in_warn(in,
			    "a PID is named again, as in a log of two builds; the last name is "
			    "used");
		names->process[pid] = name;
	}
	return in->has_rows ?
	    in_result(in) :
	    in_wrongkind(
		in, "no line like 'PID 2: xous-ticktimer': -p takes the image's build log");
}

int
xousnames_readfiles(struct in *in, void *names)
{
	struct str line;

	while (in_typedline(in, &line) > 0) {
		struct str path = line, process = str_word(&path);
		uint64_t id;

		if (csv_isblank(line) || process.p[0] == '#')
			continue;
		if (!num_parse(str_word(&path), &id) || id >= XOUS_FILES || str_trim(path).n == 0 ||
		    str_has(line, '"'))
			return in_damaged(in,
			    "'%.*s' is not 'process file-id path', with an id from 0 to 7, blanks "
			    "between and no quotes",
			    QUOTE(line));
		set_path(names, process, id, str_trim(path));
		in->has_rows = true;
	}
	return in->has_rows ? in_result(in) : in_wrongkind(in, "no line of 'process file-id path'");
}

void
xousnames_resolve(struct xous_names *names)
{
	for (size_t pid = 0; pid < XOUS_PIDS; pid++) {
		const struct files *files;

		if (names->process[pid].n == 0)
			names->process[pid] = numbered(names, "pid", pid);
		files = files_of(names, names->process[pid]);
		for (size_t id = 0; id < XOUS_FILES; id++)
			names->file[pid][id] =
			    files->path[id].n > 0 ? files->path[id] : numbered(names, "fid", id);
	}
}

void
xousnames_free(struct xous_names *names)
{
	map_free(&names->paths);
	arena_free(&names->text);
}

enum { META_MARK = 0, META_START = 1, META_STOP = 2 };
enum { DUMP = 65536 * XOUS_RECORD, CPU_TICK_NS = 10 };
enum { FIFO = 4096 + 1 }; /* the most records between flushes: its output holds one too */
enum { RING = 8192 };     /* no less, and a power of two, which is quicker to index */

#define CONFLICT UINT32_MAX /* the code logged when two sources write in one cycle */

struct log {
	struct in *in;
	const struct xous_options *options;
	struct ev e;
	struct buf name, attrs, track;
	struct ticks clock;
	uint64_t records, starts, resumptions;
	uint64_t recent[RING]; /* a ring of the unwrapped counts of the latest records */
	uint64_t oldest;       /* the first record that the latest flush can have followed */
	uint32_t first_ticks;
	bool padded;
	bool coarse;   /* records have shared a tick while the counter ran */
	bool repeated; /* the latest record has the ticks of the one before */
	bool judged;   /* the records after it were looked at */
	bool stuck;    /* the counter had stopped by the latest record */
};

static const char *
parse_field(struct xous_options *o, struct str text)
{
	struct str name = str_trim(str_cut(&text, '=')), low_text = text;
	struct str high_text = str_cut(&low_text, ':'), attr;
	uint64_t high, low;

	if (!str_has(text, ':'))
		low_text = high_text;
	if (!cell_isword(name) || !num_parse(str_trim(high_text), &high) ||
	    !num_parse(str_trim(low_text), &low) || high > 31 || low > high)
		return "a field is name=BIT or name=HIGH:LOW, with bits from 31 down to 0";
	if (ev_column(name) >= 0)
		return "a field cannot have the name of a column";
	attr = attr_foruser(name);
	for (size_t i = 0; i < o->nfields; i++)
		if (str_eq(o->fields[i].name, attr))
			return "a field is named twice";
	if (str_eq(name, STR("stop"))) {
		if (high != low || o->stop_bit != 0)
			return "stop is a single bit";
		o->stop_bit = UINT32_C(1) << low;
	} else if (o->nfields == XOUS_MAXFIELDS) {
		return "more than the limit of 32 fields";
	} else {
		o->fields[o->nfields++] = (struct xous_field){
		    attr, attr.n > name.n, (uint32_t)low, UINT32_MAX >> (31 - (high - low))};
	}
	return NULL;
}

const char *
xous_parsefields(struct xous_options *options, const char *list)
{
	struct str rest = str_of(list);
	const char *fault;

	options->custom = true;
	do
		fault = parse_field(options, str_cut(&rest, ','));
	while (fault == NULL && rest.n > 0);
	return fault;
}

/* From its top bit down, a code holds a file id (3 bits), PID (5), meta (3), index (8) and line
 * (13). */
static void
split_usual(struct log *log, uint32_t code)
{
	uint32_t pid = code >> 24 & 0x1f, meta = code >> 21 & 7, index = code >> 13 & 0xff,
		 line = code & 0x1fff;
	struct str path = log->options->names.file[pid][code >> 29];
	char *p = str_put(buf_room(&log->name, path.n + 2 + NUM_ROOM), path);

	switch (meta) {
	case META_START: log->e.kind = EV_START; break;
	case META_STOP: log->e.kind = EV_STOP; break;
	default: log->e.kind = EV_MARK; break;
	}
	log->e.module = log->options->names.process[pid];
	if (log->e.kind == EV_MARK)
		p = num_put(str_put(p, STR(":")), line);
	else
		p = str_put(num_put(str_put(p, STR("[")), index), STR("]"));
	buf_done(&log->name, p);
	p = buf_room(&log->attrs, (size_t)2 * (ATTR_KEY_ROOM + NUM_ROOM));
	p = str_put(num_put(attr_putkey(p, ATTR_LINE), line), STR(";"));
	buf_done(&log->attrs, num_put(attr_putkey(p, ATTR_INDEX), index));
	if (meta > META_STOP)
		attr_add(&log->attrs, ATTR_META, meta);
	if (meta > META_STOP && code != CONFLICT)
		in_warn(log->in, "undefined meta code %" PRIu32 ", written as a mark", meta);
}

static void
split_custom(struct log *log, uint32_t code)
{
	const struct xous_options *o = log->options;

	if (o->stop_bit != 0 && code != CONFLICT) {
		log->e.kind = (code & o->stop_bit) != 0 ? EV_STOP : EV_START;
		buf_add(&log->name, STR("block"));
	} else {
		log->e.kind = EV_MARK;
		buf_addhex(&log->name, code);
	}
	for (size_t i = 0; i < o->nfields; i++)
		cell_addnumber(
		    &log->attrs, o->fields[i].name, code >> o->fields[i].shift & o->fields[i].mask);
}

static int
advance(struct log *log, uint32_t ticks)
{
	if (log->padded && log->records > 0)
		in_warn(log->in,
		    "records follow zero padding; if dumps were joined, give each as a file of its "
		    "own");
	log->padded = false;
	if (log->records == 0)
		log->first_ticks = ticks;
	log->repeated = log->records++ > 0 && ticks == (uint32_t)log->clock.count;
	if (ticks_read(&log->clock, log->in, ticks) < 0)
		return -1;
	log->e.time = log->clock.time;
	return 0;
}

/* How many records in a row, from the one being read, have its ticks; and if they end the log. */
static size_t
count_equal(struct in *in, uint32_t ticks, bool *last)
{
	struct str bytes;
	size_t at = XOUS_RECORD;

	while ((bytes = in_peek(in, at + XOUS_RECORD)).n >= at + XOUS_RECORD && at < DUMP &&
	    swar_le32(bytes.p + at + 4) == ticks)
		at += XOUS_RECORD;
	*last = bytes.n < at + XOUS_RECORD || swar_le64(bytes.p + at) == 0;
	return at / XOUS_RECORD;
}

/*
 * A flush goes on from the ticks of its last record, and the counter stops 2^32 - 1 ticks later.
 * A running counter hits such a count by chance in under one record of a million.
 */
static bool
is_at_limit(struct log *log)
{
	uint64_t now = log->clock.count, latest = log->records - 1;
	bool found = false;

	if (now > UINT32_MAX) {
		log->oldest = MAX(log->oldest, latest - MIN(latest, FIFO));
		while (log->oldest < latest && log->recent[log->oldest % RING] < now - UINT32_MAX)
			log->oldest++;
		found = log->oldest < latest && log->recent[log->oldest % RING] == now - UINT32_MAX;
	}
	log->recent[latest % RING] = now;
	return found;
}

/*
 * The counter stops at its limit until the next flush. A limit that the program has lowered shows
 * only as equal ticks, and only with no prescaler, when two events cannot share a tick.
 */
static bool
is_stuck(struct log *log, uint32_t ticks)
{
	struct rate rate = log->clock.rate;
	bool late = !log->coarse && log->clock.count - log->first_ticks > UINT32_MAX / 2, last;

	if (is_at_limit(log) || ticks == UINT32_MAX)
		return true;
	if (rate.mul / CPU_TICK_NS > rate.div)
		return false;
	if (log->repeated && log->judged)
		return log->stuck;
	/* A live source is not kept waiting for its next record without cause. */
	log->judged = late || log->repeated || log->in->on_interrupt == IN_FAILS ||
	    in_peek(log->in, 0).n > XOUS_RECORD;
	return log->judged && count_equal(log->in, ticks, &last) + log->repeated > 1 &&
	    (late || last);
}

/* A track ends where the counter stops, so nothing is timed across the time that is missing. */
static void
follow_counter(struct log *log, const struct sink *sink, uint32_t ticks)
{
	bool stuck = is_stuck(log, ticks);

	if (stuck && !log->stuck)
		ending_write(sink, log->e.track, log->e.time, log->e.unit);
	if (stuck)
		in_warn(log->in,
		    "the counter is saturated, so this record has no time and is left out: flush "
		    "the log more often");
	if (!stuck && log->stuck) {
		log->track.n = 0;
		buf_printf(&log->track, "xous#%" PRIu64, ++log->resumptions + 1);
		log->e.track = buf_str(&log->track);
	}
	log->coarse |= log->repeated && !stuck;
	log->stuck = stuck;
}

static int
record(struct log *log, const struct sink *sink, uint32_t code, uint32_t ticks)
{
	if (code == 0 && ticks == 0) {
		log->padded = true;
		return 0;
	}
	if (advance(log, ticks) < 0)
		return -1;
	follow_counter(log, sink, ticks);
	if (code == CONFLICT)
		in_warn(log->in,
		    "a conflict: two sources wrote in one cycle and both events are lost (code "
		    "0xffffffff)");
	log->name.n = log->attrs.n = 0;
	if (log->options->custom)
		split_custom(log, code);
	else
		split_usual(log, code);
	log->starts += log->e.kind == EV_START;
	log->e.name = buf_str(&log->name);
	log->e.attrs = cell_of(&log->attrs);
	if (!log->stuck)
		ev_write(sink->out, &log->e);
	return 0;
}

static void
sum_up(const struct log *log)
{
	if (log->records == 0)
		in_wrongkind(log->in,
		    "no records, only zeros: check that the log was flushed before it was dumped");
	if (log->clock.wraps > 3 && log->clock.wraps > log->records / 4)
		in_note(log->in,
		    "the counter steps back %" PRIu64
		    " times: this may not be a Xous log, or it may begin in the middle of a record",
		    log->clock.wraps);
	if (log->records > 0 && log->starts == 0 && !log->options->custom)
		in_note(log->in,
		    "no START in this log; if its codes have a layout of their own, give it to "
		    "xousdec with -x, as in -x stop=24");
}

int
xous_decode(struct in *in, const struct sink *sink, const void *options)
{
	struct log log = {.in = in, .options = options, .e = ev_new(sink, EV_MARK, STR(UNIT_NS))};
	struct str bytes;

	log.clock = (struct ticks){.rate = log.options->rate, .bits = 32};
	while ((bytes = in_peek(in, XOUS_RECORD)).n >= XOUS_RECORD &&
	    record(&log, sink, swar_le32(bytes.p), swar_le32(bytes.p + 4)) == 0)
		in_skip(in, XOUS_RECORD);
	if (bytes.n > 0)
		in_damaged(in, "the dump is cut: the last record has %zu of its 8 bytes", bytes.n);
	sum_up(&log);
	buf_free(&log.name);
	buf_free(&log.attrs);
	buf_free(&log.track);
	return in_result(in);
}
