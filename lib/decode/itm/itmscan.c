#include "decode/itm/itmscan.h"

enum {
	CONVINCING = 16, /* valid packets in a row */
	DOUBTFUL = 3     /* packets at the start of a run */
};

enum verdict { NO, YES, UNDECIDED };

static enum verdict
begins_run(struct str bytes, bool ended)
{
	unsigned packets = 0;

	for (size_t at = 0; packets < CONVINCING && at < ITMSCAN_LOOK;) {
		struct itm_packet p = itmpacket_parse(str_from(bytes, at));

		if (p.type == ITM_CUT)
			return !ended ? UNDECIDED : packets > 0 ? YES : NO;
		if (p.type == ITM_SYNC && at == 0)
			return YES;
		if (p.type == ITM_INVALID || (p.type == ITM_FILLER && at == 0))
			return NO;
		packets += p.type != ITM_FILLER;
		at += p.size;
	}
	return YES;
}

static void
take(struct itmscan *s, struct str *rest, size_t n)
{
	*rest = str_from(*rest, n);
	s->offset += n;
}

/* Zeros count as dropped only if garbage follows them. */
static bool
search(struct itmscan *s, struct str *rest, bool ended)
{
	enum verdict verdict = UNDECIDED;

	while (rest->n > 0 && (verdict = begins_run(*rest, ended)) == NO) {
		s->zeros++;
		if (rest->p[0] != 0) {
			*(s->gaps > 0 ? &s->dropped_later : &s->dropped_first) += s->zeros;
			s->zeros = 0;
		}
		take(s, rest, 1);
	}
	s->in_step = verdict == YES;
	return s->in_step;
}

bool
itmscan_lose(struct itmscan *s)
{
	if (!s->in_step)
		return false;
	if (s->gaps++ == 0)
		s->first_gap = s->offset;
	s->in_step = false;
	s->run = s->zeros = s->cut = 0;
	return true;
}

static void
count(struct itmscan *s, const struct itm_packet *p)
{
	if (p->type == ITM_SYNC) {
		s->syncs++;
		return;
	}
	s->packets++;
	s->packet_bytes += p->size;
	s->run++;
	s->longest_run = MAX(s->longest_run, s->run);
	if (p->type == ITM_TIMESTAMP)
		++*(s->run > DOUBTFUL ? &s->timestamps : &s->early_timestamps);
}

bool
itmscan_next(struct itmscan *s, struct str *rest, bool ended, struct itm_packet *packet)
{
	if (!s->in_step && !search(s, rest, ended))
		return false;
	while ((*packet = itmpacket_parse(*rest)).type == ITM_FILLER)
		take(s, rest, 1);
	if (packet->type == ITM_INVALID)
		return itmscan_lose(s);
	if (packet->type == ITM_CUT) {
		if (ended && rest->n > 0) {
			s->cut = rest->p[0] != 0 ? rest->n : 0;
			take(s, rest, rest->n);
		}
		return false;
	}
	take(s, rest, packet->size);
	count(s, packet);
	return true;
}

struct itmscan
itmscan_survey(struct str bytes)
{
	struct itmscan s = {0};
	struct itm_packet packet;

	while (itmscan_next(&s, &bytes, true, &packet))
		continue;
	return s;
}
