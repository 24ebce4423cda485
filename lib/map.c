#include "map.h"
#include "word.h"

/* In the arena, the key's bytes come straight before this, and the record after. */
struct entry {
	uint64_t key_size;
	uint64_t record[];
};

struct map_slot {
	uint64_t hash;
	void *record;
};

static uint64_t
mix(uint64_t h, uint64_t word)
{
	h = (h ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return h ^ h >> 32;
}

static inline uint64_t
hash(struct str key)
{
	uint64_t h = key.n, last;

	if (key.n >= 8) {
		for (size_t i = 0; i + 8 < key.n; i += 8)
			h = mix(h, word_le64(key.p + i));
		last = word_le64(key.p + key.n - 8);
	} else if (key.n >= 4) {
		last = word_le32(key.p) | (uint64_t)word_le32(key.p + key.n - 4) << 32;
	} else {
		last = word_get(key.p, key.n, false) << 8;
	}
	return mix(mix(h, last), 0);
}

uint64_t
map_hash(struct str key)
{
	return hash(key);
}

struct str
map_key(const void *record)
{
	const struct entry *e = (const struct entry *)record - 1;

	return (struct str){(const char *)e - e->key_size, (size_t)e->key_size};
}

/* The slot that holds key, or the empty one where it belongs. */
static inline struct map_slot *
probe(const struct map *m, struct str key, uint64_t h)
{
	for (size_t i = (size_t)h;; i++) {
		struct map_slot *slot = &m->slots[i & m->mask];

		if (slot->record == NULL || (slot->hash == h && str_eq(map_key(slot->record), key)))
			return slot;
	}
}

static void
grow(struct map *m)
{
	struct map_slot *old = m->slots;
	size_t count = old != NULL ? m->mask + 1 : 0;

	m->mask = count > 0 ? 2 * count - 1 : 63;
	m->slots = mem_zeroed(m->mask + 1, sizeof *m->slots);
	for (size_t i = 0; i < count; i++)
		if (old[i].record != NULL)
			*probe(m, map_key(old[i].record), old[i].hash) = old[i];
	mem_free(old);
}

static void *
insert(struct map *m, struct str key, uint64_t h)
{
	size_t key_words = (key.n + 7) / 8;
	uint64_t *words;
	struct entry *e;

	if (m->records.n == m->limit)
		return NULL;
	if (2 * m->records.n >= m->mask)
		grow(m);
	words = arena_zeroed(&m->arena, 8 * key_words + sizeof *e + m->size);
	e = (struct entry *)(words + key_words);
	e->key_size = key.n;
	str_put((char *)e - key.n, key);
	*probe(m, key, h) = (struct map_slot){h, e->record};
	*ARRAY_PUSH(m->records) = e->record;
	return e->record;
}

void *
map_get(struct map *m, struct str key)
{
	uint64_t h = hash(key);
	void *record = m->slots != NULL ? probe(m, key, h)->record : NULL;

	return record != NULL ? record : insert(m, key, h);
}

void *
map_find(const struct map *m, struct str key)
{
	return m->slots != NULL ? probe(m, key, hash(key))->record : NULL;
}

void
map_free(struct map *m)
{
	mem_free(m->records.at);
	mem_free(m->slots);
	arena_free(&m->arena);
	*m = (struct map){.size = m->size, .limit = m->limit};
}
