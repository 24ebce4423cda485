#include <inttypes.h>

#include "decode/log/logclock.h"
#include "decode/ticks.h"

#define DAY (LOGTIME_SECOND * 24 * 60 * 60)
#define FAR (100 * LOGTIME_MS) /* more than tasks that print out of order differ by */

static uint64_t
within_period(const struct logclock *c, uint64_t count)
{
	return c->period != 0 && count >= c->period ? count % c->period : count;
}

void
logclock_start(struct logclock *c, const struct log_options *options, const struct logstamp *stamp,
    uint64_t number)
{
	*c = (struct logclock){.track = c->track, .in_ticks = stamp->time.in_ticks};
	buf_set(&c->track, str_of(logstamp_names[stamp->dialect]));
	if (number > 1)
		buf_printf(&c->track, "#%" PRIu64, number);
	if (c->in_ticks) {
		c->rate = options->rate;
		c->period =
		    options->bits > 0 && options->bits < 64 ? UINT64_C(1) << options->bits : 0;
	} else if (stamp->dialect == LOGSTAMP_HOST) {
		c->period = DAY;
	}
	if (logstamp_ishost(stamp->dialect))
		c->zero = c->latest = within_period(c, stamp->time.n);
}

static bool
is_far(const struct logclock *c, uint64_t count)
{
	uint64_t fall = c->latest - count, ns;

	if (!c->in_ticks)
		return fall > FAR;
	return fall > count || (c->rate.div != 0 && (!ticks_scale(c->rate, fall, &ns) || ns > FAR));
}

enum logclock_step
logclock_move(struct logclock *c, uint64_t count)
{
	uint64_t wrap = 0, time;

	count = within_period(c, count);
	if (!num_add(&count, c->wrapped))
		return LOGCLOCK_OVERFLOWS;
	if (count < c->latest && c->latest - count > c->period / 2)
		wrap = c->period;
	else if (c->wrapped > 0 && count > c->latest && count - c->latest > c->period / 2)
		count -= c->period; /* a late line from before the wrap */
	if (!num_add(&count, wrap))
		return LOGCLOCK_OVERFLOWS;
	if (count < c->latest)
		return is_far(c, count) ? LOGCLOCK_FALLSFAR : LOGCLOCK_FALLS;
	if (!ticks_scale(c->rate, count - c->zero, &time))
		return LOGCLOCK_OVERFLOWS;
	c->wrapped += wrap;
	c->latest = count;
	c->time = time;
	return LOGCLOCK_RISES;
}
