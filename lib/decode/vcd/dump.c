#include "decode/vcd/dump.h"
#include "decode/vcd/sigrok.h"

/* The declarations of a VCD: its tick, and the signal that each ID stands for. */

struct dumphead_id {
	struct pin *pin, *last; /* its first and last aliases; NULL if it is not read */
	uint64_t values;        /* so far */
};

/* Set `pins`, `ids` and `added`, and zero the rest. */
struct dumphead {
	struct pins *pins;
	struct map ids;
	struct map added; /* of bool, by ID, scope and name */
	size_t longest_id;
	struct rate tick;     /* all 0 until it is declared */
	struct buf scope;     /* with dots between */
	ARRAY(size_t) scopes; /* the length that it had before each was entered */
	struct buf name;
	struct {
		bool wrote;      /* the file */
		bool misnumbers; /* its Nth enabled channel gets the levels of channel N */
		uint64_t enabled, channels; /* of such a version; channels can be analogue */
		size_t sound; /* signals, from the first, that have their own levels */
		bool shifted; /* some later one has another's */
	} sigrok;
};

/* Each takes the words between its keyword and $end. */
typedef int dumphead_fn(struct dumphead *h, struct str words);

static int
timescale(struct dumphead *h, struct str words)
{
	static const char *const units[] = {"fs", "ps", "ns", "us", "ms", "s"};
	struct str all = str_trim(words), number = {all.p, 0};
	uint64_t femtoseconds;

	while (number.n < all.n && (ascii_isdigit(all.p[number.n]) || all.p[number.n] == '.'))
		number.n++;
	for (unsigned i = 0; i < COUNT(units); i++) {
		if (!str_isnocase(str_trim(str_from(all, number.n)), units[i]) ||
		    !num_parsefixed(number, 3 * i, &femtoseconds) || femtoseconds == 0)
			continue;
		h->tick = (struct rate){femtoseconds, 1000000};
		while (h->tick.mul % 10 == 0 && h->tick.div > 1)
			h->tick = (struct rate){h->tick.mul / 10, h->tick.div / 10};
		return 0;
	}
	return in_unusable(h->pins->in,
	    "the $timescale '%.*s' is not a number and s, ms, us, ns, ps or fs", QUOTE(all));
}

static int
scope(struct dumphead *h, struct str words)
{
	str_word(&words); /* its type */
	words = str_trim(words);
	if (h->scope.n + words.n > PINS_MAXNAME || h->scopes.n > PINS_MAXNAME)
		return in_limit(h->pins->in, PINS_NAME_LIMIT);
	*ARRAY_PUSH(h->scopes) = h->scope.n;
	if (h->scope.n > 0 && words.n > 0)
		buf_addc(&h->scope, '.');
	buf_add(&h->scope, words);
	return 0;
}

static int
upscope(struct dumphead *h, struct str words)
{
	(void)words;
	if (h->scopes.n > 0)
		h->scope.n = h->scopes.at[--h->scopes.n];
	return 0;
}

static bool
has_levels(struct str type)
{
	static const char *const others[] = {
	    "real", "realtime", "shortreal", "string", "event", "parameter", "real_parameter"};

	for (size_t i = 0; i < COUNT(others); i++)
		if (str_isnocase(type, others[i]))
			return false;
	return true;
}

/* An index such as [3] is joined to the word before it. A last range such as [7:0] is dropped. */
static struct str
join_name(struct buf *name, struct str words)
{
	struct str last;

	name->n = 0;
	for (struct str word; (word = str_word(&words)).n > 0; buf_add(name, word))
		if (name->n > 0 && word.p[0] != '[')
			buf_addc(name, ' ');
	last = str_afterlast(buf_str(name), '[');
	if (last.n + 1 < name->n && str_has(last, ':') && last.p[last.n - 1] == ']')
		name->n -= last.n + 1;
	return buf_str(name);
}

static int
version(struct dumphead *h, struct str words)
{
	struct str program = str_word(&words), number = str_word(&words);

	h->sigrok.wrote = str_isnocase(program, "libsigrok");
	h->sigrok.misnumbers = h->sigrok.wrote &&
	    (str_begins(number, STR("0.5.1")) || str_begins(number, STR("0.5.2")));
	return 0;
}

/* sigrok's is "Acquisition with 2/8 channels". */
static int
comment(struct dumphead *h, struct str words)
{
	if (str_skipnocase(&words, "Acquisition with ")) {
		num_parse(str_cut(&words, '/'), &h->sigrok.enabled);
		num_parse(str_word(&words), &h->sigrok.channels);
	}
	return 0;
}

/* Drivers name their channels from D0, from 0, or from 1. */
static void
place_channel(struct dumphead *h, struct str name)
{
	size_t place = h->ids.records.n;
	bool from_d0 = str_skip(&name, STR("D"));
	uint64_t channel;

	if (h->sigrok.enabled == h->sigrok.channels || h->sigrok.shifted ||
	    !num_parse(name, &channel) || channel >= h->sigrok.channels)
		return;
	if (channel == place)
		h->sigrok.sound = place + 1;
	else
		h->sigrok.shifted = channel > place + !from_d0;
}

/*
 * Refuses a signal that is read and may have another pin's levels. Once all the values are in,
 * one that never changed is taken for a pin that was off and not wired, which shifts the rest.
 * Logic channels come in eights, so with a multiple of 8 only analogue ones need be off.
 */
static int
check_channels(const struct dumphead *h, bool at_end)
{
	bool may_shift =
	    at_end && h->sigrok.enabled != h->sigrok.channels && h->sigrok.enabled % 8 != 0;
	bool after_idle = false;

	for (size_t i = h->sigrok.sound; i < h->ids.records.n; i++) {
		const struct dumphead_id *id = h->ids.records.at[i];

		if (id->pin != NULL && (h->sigrok.shifted || (after_idle && id->values > 1)))
			return in_wrongkind(h->pins->in,
			    "%.*s may hold another pin's levels, as %s: libsigrok 0.5.1 and 0.5.2 "
			    "save the first pins, whichever are on; export all channels, and "
			    "choose "
			    "with -w, or if the first were the ones on, delete the line "
			    "'Acquisition with ...'",
			    QUOTE(id->pin->name),
			    after_idle ? "a signal before it never changes" :
					 "the names skip a channel");
		after_idle |= may_shift && id->values <= 1;
	}
	return 0;
}

static int
add_signal(struct dumphead *h, struct dumphead_id *id, struct str name, uint64_t width)
{
	struct pin *pin = pins_add(h->pins, buf_str(&h->scope), name, width);

	if (pin == NULL)
		return -1;
	*(id->last != NULL ? &id->last->alias : &id->pin) = pin;
	id->last = pin;
	return 0;
}

/* A simulator declares a signal again if two calls of $dumpvars cover it. */
static bool
is_repeat(struct dumphead *h, struct str code, struct str name)
{
	struct buf key = {0};
	bool *added, was;

	buf_add(&key, buf_str(&h->scope));
	buf_addc(&key, ' ');
	buf_add(&key, name);
	added = map_getjoined(&h->added, code, buf_str(&key));
	buf_free(&key);
	was = *added;
	*added = true;
	return was;
}

static int
var(struct dumphead *h, struct str words)
{
	struct str type = str_word(&words), size = str_word(&words), code = str_word(&words);
	struct str name = join_name(&h->name, words), in_scope = buf_str(&h->scope);
	struct dumphead_id *id;
	uint64_t width = 0;

	place_channel(h, name);
	if (str_isnocase(type, "port"))
		return in_unusable(h->pins->in,
		    "an extended VCD is not read: write it with $dumpvars, not $dumpports");
	if (name.n == 0 || (has_levels(type) && !num_parse(size, &width)))
		return in_badline(h->pins->in, "a $var needs a type, a width, an ID and a name");
	if ((id = map_get(&h->ids, code)) == NULL)
		return in_limit(h->pins->in, "1,000,000 signals");
	h->longest_id = MAX(h->longest_id, code.n);
	if (!has_levels(type) || !pins_wants(h->pins, in_scope, name, width))
		return 0;
	if (h->pins->options->wanted.n > 0 ? is_repeat(h, code, name) : id->pin != NULL)
		return 0;
	return add_signal(h, id, name, width);
}

/* NULL for a keyword whose words do not matter. */
static dumphead_fn *
dumphead_find(const struct dumphead *h, struct str keyword)
{
	/* Others' comments are free text of any length. */
	if (str_isnocase(keyword, "$comment"))
		return h->sigrok.misnumbers && h->ids.records.n == 0 ? comment : NULL;
	if (str_isnocase(keyword, "$version"))
		return version;
	if (str_isnocase(keyword, "$var"))
		return var;
	if (str_isnocase(keyword, "$scope"))
		return scope;
	if (str_isnocase(keyword, "$upscope"))
		return upscope;
	return str_isnocase(keyword, "$timescale") ? timescale : NULL;
}

static void
dumphead_free(struct dumphead *h)
{
	map_free(&h->ids);
	map_free(&h->added);
	buf_free(&h->scope);
	mem_free(h->scopes.at);
	buf_free(&h->name);
}

enum { TIME_PLACES = 6, MILLION = 1000000 };

/* Lines mean nothing in a VCD, so the reader goes word by word, and this is what it awaits. */
enum awaited { ANYTHING, END, VECTOR_ID, SKIPPED_ID };

struct level {
	uint64_t value;
	bool known, too_wide;
};

struct dump {
	struct in *in;
	struct pins *pins;
	struct dumphead head;
	enum awaited awaited;
	dumphead_fn *declare; /* of the keyword that is open, or NULL to skip its words */
	struct buf words;
	size_t nwords;
	bool in_var;
	struct level vector;
	size_t time_digits; /* of the latest time */
	bool begun;         /* the declarations are over */
	bool adrift;        /* the time is not known, since a bad line */
};

static int
begin(struct dump *d)
{
	d->begun = true;
	if (d->head.tick.div == 0) {
		in_note(d->in, "there is no $timescale, so a tick is taken to be 1 ns");
		d->head.tick = (struct rate){1, 1};
	}
	return pins_check(d->pins) < 0 ? -1 : check_channels(&d->head, false);
}

static void
open_keyword(struct dump *d, struct str word)
{
	struct str rest = word;

	/* The changes within $dumpvars and its like are ordinary ones. */
	if (str_isnocase(word, "$end") || str_skipnocase(&rest, "$dump"))
		return;
	d->awaited = END;
	d->declare = dumphead_find(&d->head, word);
	d->in_var = str_isnocase(word, "$var");
	d->words.n = d->nwords = 0;
}

static int
keyword_word(struct dump *d, struct str word)
{
	bool is_id = d->in_var && d->nwords == 2;

	if (!is_id && str_isnocase(word, "$end")) {
		d->awaited = ANYTHING;
		return d->declare != NULL ? d->declare(&d->head, buf_str(&d->words)) : 0;
	}
	if (d->declare == NULL)
		return 0;
	if (d->words.n + word.n > PINS_MAXNAME)
		return in_limit(d->in, "4,096 bytes in a declaration: is its $end missing?");
	buf_add(&d->words, word);
	buf_addc(&d->words, ' ');
	d->nwords++;
	return 0;
}

static int
set_time(struct dump *d, struct str number)
{
	struct rate tick = d->head.tick;
	uint64_t ticks, ns;

	if (!num_parsepadded(number, &ticks)) {
		struct str fraction = number;
		size_t whole = str_cut(&fraction, '.').n;

		number.n = MIN(number.n, whole + 1 + TIME_PLACES);
		if (!num_parsefixed(number, TIME_PLACES, &ticks))
			return in_badline(d->in, "'#%.*s' is not a time", QUOTE(number));
		tick.div *= MILLION;
	}
	if (!num_scale(ticks, tick.mul, tick.div, &ns))
		return in_badline(d->in, "the time overflows 64 bits of ns");
	if (d->head.tick.mul < d->head.tick.div && !d->pins->rounded)
		d->pins->rounded = ticks % tick.div * tick.mul % tick.div != 0;
	d->adrift = false;
	d->time_digits = number.n;
	return pins_advance(d->pins, ns);
}

static void
add_bit(struct level *level, int letter)
{
	int c = ascii_lower(letter);

	level->too_wide |= level->value >> 63 != 0;
	level->value = level->value << 1 | (c == '1' || c == 'h');
	level->known &= c == '0' || c == '1' || c == 'l' || c == 'h';
}

static int
change(struct dump *d, struct str code, struct level level)
{
	struct dumphead_id *id = map_find(&d->head.ids, code);

	if (id == NULL)
		in_warn(d->in, "a change of '%.*s' is skipped: no $var has that ID", QUOTE(code));
	if (id == NULL || d->adrift)
		return 0;
	id->values++;
	for (struct pin *pin = id->pin; pin != NULL; pin = pin->alias) {
		if (level.too_wide || (level.value > 1 && !pin->is_vector))
			return in_badline(d->in, "the value is wider than %.*s", QUOTE(pin->name));
		if (level.known)
			pins_set(d->pins, pin, level.value);
		else
			pins_unknown(d->pins, pin);
	}
	return 0;
}

/* The levels of Verilog and VHDL. */
static bool
is_level(int c)
{
	return c == '0' || c == '1' || str_has(STR("xzuwlh-"), ascii_lower(c));
}

static int
body_word(struct dump *d, struct str word)
{
	struct level level = {.known = true};
	int first = ascii_lower(word.p[0]);

	if (!d->begun && (first == '#' || d->head.ids.records.n > 0) && begin(d) < 0)
		return -1;
	if (first == '#')
		return set_time(d, str_from(word, 1));
	if (word.n > 1 && is_level(first)) {
		add_bit(&level, first);
		return change(d, str_from(word, 1), level);
	}
	if (first == 'r' || first == 's') {
		d->awaited = SKIPPED_ID;
		return 0;
	}
	if (first != 'b')
		return in_badline(d->in, "'%.*s' is not a time or a change of value", QUOTE(word));
	level.known = word.n > 1;
	for (size_t i = 1; i < word.n; i++)
		add_bit(&level, word.p[i]);
	d->vector = level;
	d->awaited = VECTOR_ID;
	return 0;
}

static int
take_word(struct dump *d, struct str word)
{
	enum awaited awaited = d->awaited;

	if (awaited == END)
		return keyword_word(d, word);
	d->awaited = ANYTHING;
	if (awaited == VECTOR_ID)
		return change(d, word, d->vector);
	if (awaited == SKIPPED_ID)
		return map_find(&d->head.ids, word) != NULL ?
		    0 :
		    in_badline(d->in, "'%.*s' is not the ID of a real or a string", QUOTE(word));
	if (word.p[0] != '$')
		return body_word(d, word);
	open_keyword(d, word);
	return 0;
}

/* Whether a word that ends the file, with no newline, can have lost nothing. */
static bool
is_whole(const struct dump *d, struct str word)
{
	if (d->awaited == VECTOR_ID || d->awaited == SKIPPED_ID)
		return word.n >= d->head.longest_id;
	if (d->awaited == END || word.p[0] == '$' || !d->begun)
		return d->begun && str_isnocase(word, "$end");
	return word.n > (word.p[0] == '#' ? d->time_digits : d->head.longest_id);
}

static int
take_line(struct dump *d, struct str line, bool unended)
{
	for (struct str word; (word = str_word(&line)).n > 0;) {
		/* Only the first error is kept, and -l would forgive a cut. */
		if (unended && line.n == 0 && !is_whole(d, word))
			return check_channels(&d->head, true) < 0 ? -1 : in_cutline(d->in);
		if (take_word(d, word) < 0)
			return -1;
	}
	return 0;
}

int
dump_read(struct pins *pins)
{
	struct dump d = {.in = pins->in,
	    .pins = pins,
	    .head = {.pins = pins,
		.ids = MAP(struct dumphead_id, EV_MAXTRACKS),
		.added = MAP(bool, MAP_UNLIMITED)}};
	struct str line;
	bool unended;

	while (in_anyline(d.in, &line, &unended) > 0) {
		if (sigrok_ismeta(line) ||
		    (d.head.sigrok.wrote && d.awaited == ANYTHING && sigrok_isanalogue(line)))
			continue;
		take_line(&d, line, unended);
		if (in_lost(d.in) && d.begun) {
			pins_gap(pins);
			d.adrift = true;
		}
	}
	check_channels(&d.head, true);
	if (d.awaited != ANYTHING)
		in_damaged(d.in, "the file is cut short: %s is missing",
		    d.awaited == END ? "an $end" : "a value's ID");
	if (!d.begun && d.in->state == IN_OK)
		begin(&d);
	dumphead_free(&d.head);
	buf_free(&d.words);
	return in_result(d.in);
}
