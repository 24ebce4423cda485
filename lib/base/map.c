#include "base/map.h"
#include "base/swar.h"

enum { FIRST_BITS = 6, WORD = sizeof(uint64_t) }; /* a map starts with 2^FIRST_BITS slots */

struct map_slot {
	uint64_t hash;
	void *record;
};

/* A key in one piece has a NULL tail. */
static INLINE bool
matches(struct str key, struct str head, const struct str *tail)
{
	if (tail == NULL)
		return str_eq(key, head);
	return key.n == head.n + 1 + tail->n && str_eq((struct str){key.p, head.n}, head) &&
	    str_eq((struct str){key.p + head.n + 1, tail->n}, *tail);
}

static INLINE void *
probe(const struct map *m, uint64_t hash, struct str head, const struct str *tail)
{
	if (m->slots == NULL)
		return NULL;
	for (size_t i = (size_t)(hash >> m->shift);; i = (i + 1) & m->mask) {
		const struct map_slot *slot = &m->slots[i];

		if (slot->record == NULL ||
		    (slot->hash == hash && matches(map_key(slot->record), head, tail)))
			return slot->record;
	}
}

static void
place(struct map *m, struct map_slot slot)
{
	size_t i = (size_t)(slot.hash >> m->shift);

	while (m->slots[i].record != NULL)
		i = (i + 1) & m->mask;
	m->slots[i] = slot;
}

static void
grow(struct map *m)
{
	struct map_slot *old = m->slots;
	size_t count = old != NULL ? m->mask + 1 : 0;

	m->mask = count > 0 ? 2 * count - 1 : (1 << FIRST_BITS) - 1;
	m->shift = count > 0 ? m->shift - 1 : 64 - FIRST_BITS;
	m->slots = mem_zeroed(m->mask + 1, sizeof *m->slots);
	for (size_t i = 0; i < count; i++)
		if (old[i].record != NULL)
			place(m, old[i]);
	mem_free(old);
}

static NOINLINE void *
insert(struct map *m, uint64_t hash, struct str head, const struct str *tail)
{
	size_t size = head.n + (tail != NULL ? 1 + tail->n : 0);
	size_t words = (size + WORD - 1) / WORD;
	uint64_t *record;
	char *p;

	if (m->records.n == m->limit)
		return NULL;
	if (2 * m->records.n >= m->mask)
		grow(m);
	/* The key, its size and the record lie in that order, as map_key expects. */
	record = (uint64_t *)arena_zeroed(&m->arena, WORD * (words + 1) + m->size) + words + 1;
	record[-1] = size;
	p = str_put((char *)(record - 1) - size, head);
	if (tail != NULL)
		str_put(str_put(p, STR("\t")), *tail);
	place(m, (struct map_slot){hash, record});
	*ARRAY_PUSH(m->records) = record;
	return record;
}

void *
map_get(struct map *m, struct str key)
{
	uint64_t hash = swar_hash(key);
	void *record = probe(m, hash, key, NULL);

	return record != NULL ? record : insert(m, hash, key, NULL);
}

static NOINLINE void *
get_joined(struct map *m, struct str head, struct str tail, uint64_t hash)
{
	void *record = probe(m, hash, head, &tail);

	return record != NULL ? record : insert(m, hash, head, &tail);
}

void *
map_getjoined(struct map *m, struct str head, struct str tail)
{
	return get_joined(m, head, tail, swar_hash(head) + 3 * swar_hash(tail));
}

static INLINE uint64_t
hash_cell(struct str cell)
{
	uint64_t word;

	if (cell.n > WORD)
		return swar_hash(cell);
	word = swar_le64(cell.p) << (64 - 8 * cell.n);
	return (word ^ word >> 32) * SWAR_GOLDEN;
}

void *
map_getcells(struct map *m, struct str head, struct str tail)
{
	uint64_t hash = hash_cell(head) + 3 * hash_cell(tail);
	size_t i = (size_t)(hash >> m->shift);
	struct str key;

	if (m->slots == NULL)
		return get_joined(m, head, tail, hash);
	while (m->slots[i].hash != hash && m->slots[i].record != NULL)
		i = (i + 1) & m->mask;
	if (m->slots[i].record == NULL)
		return get_joined(m, head, tail, hash);
	key = map_key(m->slots[i].record);
	if (key.n == head.n + 1 + tail.n && swar_eq((struct str){key.p, head.n}, head) &&
	    swar_eq((struct str){key.p + head.n + 1, tail.n}, tail))
		return m->slots[i].record;
	return get_joined(m, head, tail, hash);
}

void *
map_find(const struct map *m, struct str key)
{
	return probe(m, swar_hash(key), key, NULL);
}

void
map_free(struct map *m)
{
	mem_free(m->records.at);
	mem_free(m->slots);
	arena_free(&m->arena);
	*m = (struct map){.size = m->size, .limit = m->limit};
}
