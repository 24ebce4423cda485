#include <inttypes.h>

#include "trace/threads/retrack.h"
#include "event/marks.h"

/*
 * Heads a held row. Its text follows, less the track. An instruction's module and name are left
 * out too, as they are its function's key.
 */
struct held {
	struct retrack_place place;
	uint32_t before, after; /* the lengths of the text on each side of those */
};

/* A track of its own for this name: name, or else name#2 and so on. */
static struct str
new_track(struct retrack *r, struct str name, bool unseen)
{
	struct buf text = {0};
	uint64_t *namesakes, *uses;
	size_t plain;

	if (!cell_absent(r->cpu)) {
		buf_add(&text, r->cpu);
		buf_addc(&text, '/');
	}
	buf_add(&text, name);
	buf_add(&text, unseen ? STR("?") : STR(""));
	plain = text.n;
	uses = namesakes = map_get(&r->names, buf_str(&text));
	while (*uses > 0) {
		text.n = plain;
		buf_printf(&text, "#%" PRIu64, ++*namesakes);
		uses = map_get(&r->names, buf_str(&text));
	}
	*uses = 1;
	buf_free(&text);
	return map_key(uses);
}

void
retrack_init(struct retrack *r, struct sink sink, struct str cpu, struct str unit)
{
	*r = (struct retrack){.sink = sink,
	    .cpu = cpu,
	    .unit = unit,
	    .track = cpu,
	    .threads = MAP(struct str, MAP_UNLIMITED),
	    .guessed = MAP(uint64_t, MAP_UNLIMITED),
	    .names = MAP(uint64_t, MAP_UNLIMITED)};
	r->interrupts = new_track(r, STR(TRACK_INTERRUPTS), false);
}

void
retrack_hold(struct buf *held, const struct ev *e, const struct insn *insn)
{
	struct str before = {e->line.p, e->scan.tabs[EV_TRACK - 1] + 1};
	struct str after = str_from(e->line, e->scan.tabs[insn != NULL ? EV_NAME : EV_TRACK]);
	struct held head = {{0}, (uint32_t)before.n, (uint32_t)after.n};
	char *p = buf_room(held, sizeof head + e->line.n);

	if (insn != NULL)
		head.place =
		    (struct retrack_place){insn->function, insn->off, insn->flow == FLOW_CALL};
	memcpy(p, &head, sizeof head);
	buf_done(held, str_put(str_put(p + sizeof head, before), after));
}

static void
put_mark(const struct retrack *r, uint64_t time, struct str attrs)
{
	struct ev e =
	    ev_point(&r->sink, EV_MARK, r->unit, time, r->track, ABSENT, STR(MARK_SCHED), attrs);

	ev_write(r->sink.out, &e);
}

static void
change_track(struct retrack *r, struct str track, uint64_t time, bool guess)
{
	put_mark(r, time, STR(SCHED_OUT));
	r->track = track;
	put_mark(r, time, guess ? STR(SCHED_IN ";" PAIR_GUESS) : STR(SCHED_IN));
}

/*
 * A wait in the scheduler is no thread's. It lasts from a branch back in the idle loop until
 * control leaves that loop, other than by a call. The thread keeps the first pass, and so goes on
 * in step.
 */
static void
follow_wait(
    struct retrack *r, const struct hypothesis *best, struct retrack_place next, struct str row)
{
	struct retrack_place last = r->latest;
	bool waits = r->track.p == r->idle.p, stays = next.function == last.function;
	bool changes = waits ? !stays || next.off > r->loop_end : stays && next.off <= last.off;
	uint64_t time;

	r->latest = next;
	if (!changes || last.calls || !hypothesis_idles_in(best, last.function) ||
	    !num_parse(str_cut(&row, '\t'), &time))
		return;
	if (r->idle.n == 0)
		r->idle = new_track(r, STR(TRACK_IDLE), false);
	if (!waits)
		r->waiter = r->track;
	change_track(r, waits ? r->waiter : r->idle, time, false);
	r->loop_end = last.off;
	r->guessing = NULL;
}

void
retrack_put(struct retrack *r, struct str *held, const struct hypothesis *best)
{
	struct held head;
	struct str names;
	const char *text = held->p + sizeof head;
	char *p;

	memcpy(&head, held->p, sizeof head);
	names = head.place.function != NULL ? map_key(head.place.function) : STR("");
	if (names.n > 0 && r->track.p != r->interrupts.p)
		follow_wait(r, best, head.place, (struct str){text, head.before});
	p = out_room(r->sink.out, head.before + r->track.n + names.n + head.after + 2);
	p = str_put(p, (struct str){text, head.before});
	p = str_put(p, r->track);
	if (names.n > 0) {
		*p++ = '\t';
		p = str_put(p, names);
	}
	p = str_put(p, (struct str){text + head.before, head.after});
	*p++ = '\n';
	out_done(r->sink.out, p);
	if (r->guessing != NULL)
		++*r->guessing;
	*held = str_from(*held, sizeof head + head.before + head.after);
}

static struct str
track_of(struct retrack *r, const struct thread *thread)
{
	struct str *track;

	if (thread->born == 0)
		return r->cpu;
	track = map_get(&r->threads, MAP_KEY(thread->born));
	if (track->n == 0) {
		*track = new_track(r, thread->function->name, thread->unseen);
		r->unseen += thread->unseen;
	}
	return *track;
}

void
retrack_turn(struct retrack *r, const struct turn *turn)
{
	struct str track = turn->in_handler ? r->interrupts : track_of(r, &turn->thread);
	bool guess = turn->guess && !turn->in_handler;

	if (track.p == r->track.p)
		return;
	change_track(r, track, turn->time, guess);
	r->latest.function = NULL;
	r->guesses += guess;
	/* A guess lasts through interrupts, until another thread runs. */
	if (!turn->in_handler && track.p != r->doubted.p)
		r->doubted = guess ? track : (struct str){0};
	r->guessing = track.p == r->doubted.p ? map_get(&r->guessed, track) : NULL;
}

void
retrack_free(struct retrack *r)
{
	map_free(&r->threads);
	map_free(&r->names);
	map_free(&r->guessed);
}
