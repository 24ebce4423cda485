#include "table/taball.h"
#include "table/tabkey.h"

static const enum column summed[] = {COLUMN_SELF, COLUMN_COUNT, COLUMN_CALLS};

struct sum {
	enum tabkey_class class;
	struct decimal figures[COUNT(summed)];
	bool absent[COUNT(summed)]; /* from some row */
	struct str atleast;
};

static int
add_row(struct taball *a, struct tab *t)
{
	enum tabkey_class class;
	struct sum *sum;

	tab_joinkeys(&a->row, t, &t->row);
	class = tabkey_class(buf_str(&a->row));
	sum = map_get(&a->sums, key_unit(buf_str(&a->row)));
	if (class > sum->class)
		*sum = (struct sum){.class = class};
	if (sum->atleast.n == 0)
		sum->atleast = arena_copy(&a->sums.arena, tab_atleast(t));
	for (size_t i = 0; i < COUNT(summed) && class == sum->class; i++) {
		struct decimal figure;

		if (!tab_figure(t, tab_column(t, summed[i]), &figure))
			sum->absent[i] = true;
		else if (!decimal_add(&sum->figures[i], figure))
			return in_damaged(t->in, "a sum overflows 64 bits");
	}
	return 1;
}

static void
add_figure(struct buf *row, const struct sum *sum, enum column column)
{
	for (size_t i = 0; i < COUNT(summed); i++) {
		if (summed[i] == column && !sum->absent[i]) {
			buf_done(row, decimal_put(buf_room(row, DECIMAL_ROOM), sum->figures[i]));
			return;
		}
	}
	buf_add(row, ABSENT);
}

static void
make_row(struct taball *a, struct tab *t, const struct sum *sum)
{
	a->row.n = 0;
	for (int i = 0; i < t->unit; i++)
		buf_printf(&a->row, "%.*s\t", QUOTE(TABKEY_ALL));
	buf_add(&a->row, map_key(sum));
	for (int i = t->unit + 1; i < t->ncolumns; i++) {
		enum column column = t->kinds[i];

		buf_addc(&a->row, '\t');
		if (column == COLUMN_ATLEAST && sum->atleast.n > 0)
			buf_add(&a->row, sum->atleast);
		else
			add_figure(&a->row, sum, column == COLUMN_TOTAL ? COLUMN_SELF : column);
	}
	csv_line(&t->row, buf_str(&a->row), '\t');
}

int
taball_read(struct taball *a, struct tab *t)
{
	int got;

	if (t->unit == 0 || tab_column(t, COLUMN_SELF) < 0)
		return tab_read(t);
	if (a->sums.size == 0)
		a->sums = (struct map)MAP(struct sum, MAP_UNLIMITED);
	if (!a->summing_up && (got = tab_read(t)) != 0) {
		if (got < 0 || tab_isonlyopen(t))
			return got;
		a->has_own |= tab_isall(t);
		return add_row(a, t);
	}
	a->summing_up = true;
	if (a->has_own || a->given >= a->sums.records.n)
		return 0;
	make_row(a, t, a->sums.records.at[a->given++]);
	return 1;
}

void
taball_free(struct taball *a)
{
	map_free(&a->sums);
	buf_free(&a->row);
}
