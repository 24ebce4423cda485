#include "dist.h"
#include "mem.h"
#include "num.h"

struct dist_bin {
	uint64_t value, count;
};

/*
 * The middle of the values that share their first 8 bits, which is within
 * 1/256 of each. There are under 7,500 such values in 64 bits.
 */
static uint64_t
round_value(uint64_t value)
{
	uint64_t low = value >> 8;

	for (unsigned shift = 1; shift < 64; shift *= 2)
		low |= low >> shift;
	return (value & ~low) | (low + 1) / 2;
}

static void
count(struct dist *d, uint64_t value, uint64_t times)
{
	uint32_t i;

	if (d->rounded)
		value = round_value(value);
	i = (uint32_t)((value ^ value >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 40) & (d->size - 1);
	while (d->bins[i].count != 0 && d->bins[i].value != value)
		i = (i + 1) & (d->size - 1);
	d->used += d->bins[i].count == 0;
	d->bins[i].value = value;
	d->bins[i].count += times;
}

static void
rebuild(struct dist *d, uint32_t size, bool rounded)
{
	struct dist old = *d;

	*d = (struct dist){mem_zeroed(size, sizeof *d->bins), 0, size, rounded, false};
	for (uint32_t i = 0; i < old.size; i++)
		if (old.bins[i].count != 0)
			count(d, old.bins[i].value, old.bins[i].count);
	mem_free(old.bins);
}

void
dist_add(struct dist *d, uint64_t value)
{
	if (4 * d->used >= 3 * d->size)
		rebuild(d, MAX(2 * d->size, 4), d->rounded);
	count(d, value, 1);
	if (d->used > DIST_EXACT)
		rebuild(d, d->size, true);
}

static int
by_value(const void *a, const void *b)
{
	return ORDER(((const struct dist_bin *)a)->value, ((const struct dist_bin *)b)->value);
}

uint64_t
dist_rank(struct dist *d, uint64_t rank)
{
	uint32_t i = 0;

	if (!d->sorted) {
		for (uint32_t from = 0, to = 0; from < d->size; from++)
			if (d->bins[from].count != 0)
				d->bins[to++] = d->bins[from];
		mem_sort(d->bins, d->used, sizeof *d->bins, by_value);
		d->sorted = true;
	}
	for (; i + 1 < d->used && rank > d->bins[i].count; i++)
		rank -= d->bins[i].count;
	return d->bins[i].value;
}

void
dist_free(struct dist *d)
{
	mem_free(d->bins);
	*d = (struct dist){0};
}
