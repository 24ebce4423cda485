#include "stats/topheap.h"
#include "event/cell.h"

/* Negative if the first is the better. */
static int
compare(struct topheap_rank rank, struct str line, const struct topheap_row *other)
{
	int order = decimal_cmp(other->rank.figure, rank.figure);

	if (order == 0)
		order = ORDER(rank.time, other->rank.time);
	return order != 0 ? order : cell_cmpkeys(line, buf_str(&other->line));
}

static int
best_first(const void *a, const void *b)
{
	const struct topheap_row *row = a;

	return compare(row->rank, buf_str(&row->line), b);
}

void
topheap_offer(struct topheap *t, uint64_t most, struct topheap_rank rank, struct str line)
{
	struct topheap_row row = {rank, {0}}, *heap = t->rows.at;
	size_t i = 0, n = t->rows.n;

	if (n < most) {
		*ARRAY_PUSH(t->rows) = row;
		heap = t->rows.at;
		for (i = n; i > 0 && compare(rank, line, &heap[(i - 1) / 2]) > 0; i = (i - 1) / 2)
			heap[i] = heap[(i - 1) / 2];
	} else if (compare(rank, line, &heap[0]) < 0) {
		row.line = heap[0].line; /* the worst row goes, and its buffer is reused */
		for (size_t child = 1; child < n; i = child, child = 2 * i + 1) {
			if (child + 1 < n && best_first(&heap[child + 1], &heap[child]) > 0)
				child++;
			if (compare(rank, line, &heap[child]) >= 0)
				break;
			heap[i] = heap[child];
		}
	} else {
		return;
	}
	buf_set(&row.line, line);
	heap[i] = row;
}

void
topheap_sort(struct topheap *t)
{
	ARRAY_SORT(t->rows, best_first);
}
