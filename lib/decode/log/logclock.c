#include "decode/log/logclock.h"
#include "decode/ticks.h"

#define LATE (100 * LOG_MS) /* more than tasks that print out of order differ by */
#define YEAR (366 * LOG_DAY)

/* Stamps of one name are of one clock only if they agree in these. */
enum { IN_TICKS = 1, OF_DAY = 2, DATED = 4 };

enum step { STEP_FITS, STEP_LEAVES, STEP_OVERFLOWS };

static uint64_t
distance(uint64_t a, uint64_t b)
{
	return MAX(a, b) - MIN(a, b);
}

static struct logclock *
clock_of(struct logclocks *all, const struct logstamp *stamp)
{
	bool dated = stamp->date.day != 0 && !logstamp_ishost(stamp->shape);
	struct logclock key = {.name = stamp->shape->track,
	    .kind = (stamp->time.in_ticks ? IN_TICKS : 0U) | (stamp->of_day ? OF_DAY : 0U) |
		(dated ? DATED : 0U)};

	for (size_t i = 0; i < all->clocks.n; i++) {
		struct logclock *clock = &all->clocks.at[i];

		if (clock->kind == key.kind && strcmp(clock->name, key.name) == 0)
			return clock;
	}
	*ARRAY_PUSH(all->clocks) = key;
	return &all->clocks.at[all->clocks.n - 1];
}

static uint64_t
period_of(const struct log_options *options, const struct logstamp *stamp)
{
	uint64_t ticks = options->bits > 0 && options->bits < 64 ? UINT64_C(1) << options->bits : 0;
	uint64_t ns;

	if (stamp->shape->clock == LOGSTAMP_HOSTDAY)
		return LOG_DAY;
	if (stamp->time.in_ticks)
		return ticks;
	if (stamp->of_day || logstamp_ishost(stamp->shape) || options->rate.div == 0)
		return 0;
	return ticks_scale(options->rate, ticks, &ns) ? ns : 0;
}

/* Whether a stamp that is this far below the latest is only late. */
static bool
is_late(const struct logtrack *t, uint64_t fall)
{
	uint64_t ns = fall;

	if (fall > (t->latest - t->zero) / 8 || (t->period != 0 && fall > t->period / 8))
		return false;
	return (t->in_ticks && t->rate.div == 0) || (ticks_scale(t->rate, fall, &ns) && ns <= LATE);
}

static uint64_t
dated_count(const struct logtrack *t, const struct logstamp *stamp, int year)
{
	uint64_t day = logdate_day(&stamp->date, year);

	if (t->leap && stamp->date.year == 0 && stamp->date.month > 2)
		day++;
	return day * LOG_DAY + stamp->time.n - (uint64_t)stamp->zone;
}

/* The stamp's count before it is unwrapped. A missing year is the one nearest the latest. */
static uint64_t
raw_count(const struct logtrack *t, const struct logstamp *stamp)
{
	enum { ANY_YEAR = 1973 }; /* neither it nor the next two have a leap day */
	int year = stamp->date.year;
	uint64_t count = stamp->time.n;

	if (stamp->date.day == 0 && stamp->of_day)
		return (count + LOG_DAY - (uint64_t)stamp->zone) % LOG_DAY;
	if (stamp->date.day == 0)
		return t->in_ticks && t->period != 0 ? count % t->period : count;
	if (year != 0 || t->stamps == 0)
		return dated_count(t, stamp, year != 0 ? year : ANY_YEAR);
	year = LOGDATE_FIRSTYEAR + (int)(t->latest / YEAR);
	count = UINT64_MAX;
	for (int y = MAX(year - 1, LOGDATE_FIRSTYEAR); y <= MIN(year + 2, LOGDATE_LASTYEAR); y++)
		if (distance(dated_count(t, stamp, y), t->latest) < distance(count, t->latest))
			count = dated_count(t, stamp, y);
	return count;
}

/* Whether the stamp can follow the track's latest, and with what count. */
static enum step
try_step(const struct logtrack *t, const struct logstamp *stamp, uint64_t *count)
{
	uint64_t time;

	if (t == NULL || t->ended)
		return STEP_LEAVES;
	*count = raw_count(t, stamp);
	if (*count < t->period) {
		if (!num_add(count, t->latest - t->latest % t->period))
			return STEP_OVERFLOWS;
		if (*count > t->latest && *count >= t->period &&
		    is_late(t, t->latest - (*count - t->period)))
			*count -= t->period;
		else if (*count < t->latest && t->latest - *count > t->period / 2 &&
		    !num_add(count, t->period))
			return STEP_OVERFLOWS;
	}
	if (*count < t->latest) /* It is too late to sort once a later row is written. */
		return is_late(t, t->latest - *count) &&
			ticks_scale(t->rate, *count - t->zero, &time) && time >= t->last_point ?
		    STEP_FITS :
		    STEP_LEAVES;
	if (!t->in_ticks && *count - t->latest > YEAR)
		return STEP_LEAVES;
	/* A board's time of day runs from 00:00 until it is set. */
	if (stamp->of_day && !logstamp_ishost(t->shape) && *count - t->latest > LOG_HOUR &&
	    t->latest < LOG_HOUR)
		return STEP_LEAVES;
	return STEP_FITS;
}

void
logclock_rename(struct logclocks *all, struct logtrack *t)
{
	uint64_t *number = map_get(&all->numbers, str_of(t->shape->track));

	buf_set(&t->name, str_of(t->shape->track));
	if (++*number > 1) {
		buf_addc(&t->name, '#');
		buf_addnumber(&t->name, *number);
	}
}

static struct logtrack *
add_track(struct logclocks *all, struct logtrack like)
{
	struct logtrack *t = mem_zeroed(1, sizeof *t);

	if (all->tracks.n == EV_MAXTRACKS)
		in_limit(all->in, EV_TRACK_LIMIT);
	*t = like;
	logclock_rename(all, t);
	return *ARRAY_PUSH(all->tracks) = t;
}

static struct logtrack *
start_track(struct logclocks *all, const struct logstamp *stamp)
{
	struct logtrack t = {.shape = stamp->shape,
	    .unit = stamp->time.in_ticks ? ticks_unit(all->options->rate) : STR(UNIT_NS),
	    .in_ticks = stamp->time.in_ticks,
	    .period = period_of(all->options, stamp)};

	if (t.in_ticks)
		t.rate = all->options->rate;
	t.first = t.previous = t.latest = raw_count(&t, stamp);
	if (logstamp_ishost(t.shape))
		t.zero = t.first;
	else if (stamp->of_day)
		t.zero = t.first - t.first % LOG_DAY;
	return add_track(all, t);
}

/* Whether a change of one digit would bring the count between low and high. */
static bool
is_one_digit_out(uint64_t count, uint64_t low, uint64_t high)
{
	static const uint64_t firsts[] = {1, 60 * LOG_SECOND, LOG_HOUR};

	for (size_t i = 0; i < COUNT(firsts); i++) {
		for (uint64_t place = firsts[i]; place <= UINT64_MAX / 10; place *= 10) {
			uint64_t change = (count - low) / place;

			if (change <= 9 && count - change * place <= high)
				return true;
		}
	}
	return false;
}

/*
 * If the stamp follows the last but one, and is far below the last, then that was corrupt: moves
 * it to a track of its own. A board that boots again and again, printing two lines, looks much
 * the same, so there the fault must be in one digit.
 */
static void
expel_spike(struct logclocks *all, struct logclock *clock, const struct logstamp *stamp)
{
	struct logtrack *t = clock->track, without;
	struct logreading *spike = clock->unproven;
	uint64_t count;

	if (spike == NULL || spike->count != t->latest || t->previous == t->latest)
		return;
	without = *t;
	without.latest = t->previous;
	if (try_step(&without, stamp, &count) != STEP_FITS || count < t->previous ||
	    count >= t->latest || is_late(t, t->latest - count) ||
	    (t->previous == t->first && !is_one_digit_out(t->latest, t->previous, count)))
		return;
	t->latest = t->previous;
	spike->track = add_track(all,
	    (struct logtrack){.shape = t->shape,
		.unit = t->unit,
		.latest = spike->count,
		.zero = spike->count,
		.home = t});
}

/* Goes back to the track before, if the stamp makes a shorter rise there. */
static void
resume(struct logclock *clock, const struct logstamp *stamp)
{
	struct logtrack *old = clock->before, *t = clock->track;
	uint64_t there, here;

	clock->before = NULL;
	if (try_step(old, stamp, &there) != STEP_FITS || there < old->latest ||
	    (try_step(t, stamp, &here) == STEP_FITS &&
		distance(here, t->latest) <= there - old->latest))
		return;
	t->home = old;
	t->ended = true;
	/* A board's time of day may have been lost and set again, to another second. */
	if (!stamp->of_day || logstamp_ishost(stamp->shape))
		clock->track = old;
}

static void
leave_track(struct logclocks *all, struct logclock *clock, const struct logstamp *stamp)
{
	struct logtrack *old = clock->track;

	clock->track = start_track(all, stamp);
	if (old == NULL || old->ended)
		return;
	clock->before = old;
	if (stamp->of_day || logstamp_ishost(stamp->shape))
		return;
	for (size_t i = 0; i < all->clocks.n; i++) {
		struct logtrack *other = all->clocks.at[i].track;

		if (other != clock->track && !logstamp_ishost(other->shape))
			other->ended = true;
	}
}

static bool
overflows(struct in *in)
{
	in_badline(in, "the time overflows 64 bits%s", in_advice(in));
	return false;
}

bool
logclock_read(struct logclocks *all, const struct logstamp *stamp, struct logreading *reading)
{
	uint64_t count = 0, time;
	struct logclock *clock;
	struct logtrack *t;
	enum step step;

	if (stamp->time.overflows)
		return overflows(all->in);
	clock = clock_of(all, stamp);
	if (clock->before != NULL) {
		struct logtrack *began = clock->track;

		resume(clock, stamp);
		if (began->home == NULL && began->in_ticks && all->options->bits == 0)
			in_note(all->in,
			    "the counter starts again, on a new track; if it wrapped, give its "
			    "width with -w");
	} else {
		expel_spike(all, clock, stamp);
	}
	if ((step = try_step(clock->track, stamp, &count)) == STEP_LEAVES) {
		leave_track(all, clock, stamp);
		count = clock->track->first;
	}
	t = clock->track;
	if (step == STEP_OVERFLOWS || !ticks_scale(t->rate, count - t->zero, &time))
		return overflows(all->in);
	if (t->in_ticks && t->period != 0 && stamp->time.n >= t->period)
		in_warn(all->in, "the stamp is wider than -w %u, so its high bits are ignored",
		    all->options->bits);
	t->previous = t->latest;
	t->latest = MAX(t->latest, count);
	t->leap |= stamp->date.year == 0 && stamp->date.month == 2 && stamp->date.day == 29;
	t->stamps++;
	*reading = (struct logreading){t, count, time};
	clock->unproven = reading;
	return true;
}

void
logclock_settle(struct logclocks *all, const struct logreading *reading)
{
	for (size_t i = 0; i < all->clocks.n; i++)
		if (all->clocks.at[i].unproven == reading)
			all->clocks.at[i].unproven = NULL;
}

bool
logclock_isrecent(const struct logreading *reading)
{
	const struct logtrack *t = reading->track;

	return t != NULL && t->home == NULL && is_late(t, t->latest - reading->count);
}

bool
logclock_isdoubtful(const struct logclocks *all, const struct logreading *reading)
{
	for (size_t i = 0; i < all->clocks.n; i++)
		if (all->clocks.at[i].unproven == reading)
			return all->clocks.at[i].before != NULL;
	return false;
}

void
logclock_endall(struct logclocks *all)
{
	for (size_t i = 0; i < all->clocks.n; i++) {
		all->clocks.at[i].track->ended = true;
		all->clocks.at[i].before = NULL;
	}
}

void
logclock_free(struct logclocks *all)
{
	for (size_t i = 0; i < all->tracks.n; i++) {
		buf_free(&all->tracks.at[i]->name);
		mem_free(all->tracks.at[i]);
	}
	mem_free(all->tracks.at);
	mem_free(all->clocks.at);
	map_free(&all->numbers);
}
