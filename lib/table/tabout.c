#include "table/tabout.h"

void
tabout_header(struct out *out, const struct key *key)
{
	for (size_t i = 0; i < key->n; i++) {
		tabout_keys(out, key->fields[i].label);
		out_char(out, '\t');
	}
	out_str(out, STR("unit"));
}

void
tabout_addkeys(struct buf *to, struct str keys)
{
	while (keys.n > 0) {
		cell_addinert(to, str_cut(&keys, '\t'));
		if (keys.n > 0)
			buf_addc(to, '\t');
	}
}

void
tabout_keys(struct out *out, struct str keys)
{
	out_room(out, keys.n);
	tabout_addkeys(&out->buf, keys);
}

void
tabout_figure(struct out *out, const struct decimal *figure)
{
	char *p = out_room(out, DECIMAL_ROOM + 1);

	*p++ = '\t';
	out_done(out, figure != NULL ? decimal_put(p, *figure) : str_put(p, ABSENT));
}
