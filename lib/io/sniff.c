#include "io/sniff.h"
#include "base/num.h"

/* No control bytes, and mostly ASCII: a few binary records can pass either test alone. */
bool
sniff_istext(struct str s)
{
	size_t high = 0;

	for (size_t i = 0; i < s.n; i++) {
		if (ascii_iscontrol(s.p[i]) && !str_has(STR("\t\n\r\f\033"), s.p[i]))
			return false;
		high += (unsigned char)s.p[i] >= 0x80;
	}
	return high <= s.n / (s.n < 64 ? 5 : 2);
}

bool
sniff_isutf16(struct str head)
{
	size_t zeros[2] = {0, 0};
	bool marked = str_begins(head, STR("\xff\xfe")) || str_begins(head, STR("\xfe\xff"));

	for (size_t i = marked ? 2 : 0; i < head.n; i++)
		zeros[i % 2] += head.p[i] == '\0';
	if (marked)
		return MAX(zeros[0], zeros[1]) >= head.n / 3;
	return head.n >= 32 && MAX(zeros[0], zeros[1]) >= head.n / 2 &&
	    MIN(zeros[0], zeros[1]) == 0;
}

bool
sniff_isbarecr(struct str head)
{
	return sniff_istext(head) && str_has(head, '\r') && !str_has(head, '\n') &&
	    head.p[head.n - 1] != '\r';
}

bool
sniff_isgzip(struct str head)
{
	return str_begins(head, STR("\x1f\x8b\x08"));
}

bool
sniff_isarchive(struct str head)
{
	return str_begins(head, STR("PK\3\4")) || str_begins(head, STR("\3757zXZ")) ||
	    str_begins(head, STR("\x28\xb5\x2f\xfd")) ||
	    (str_begins(head, STR("BZh")) && str_holdsnocase(head, "1AY&SY"));
}

struct str
sniff_nextline(struct str *rest)
{
	struct str line = str_cut(rest, '\n');

	str_skipnocase(&line, "\xef\xbb\xbf");
	if (line.n > 0 && line.p[line.n - 1] == '\r')
		line.n--;
	return line;
}

bool
sniff_anyline(struct str head, sniff_probe *probe)
{
	while (head.n > 0)
		if (probe(sniff_nextline(&head)))
			return true;
	return false;
}

bool
sniff_hascell(struct str line, int sep, const char *word)
{
	while (line.n > 0) {
		struct str cell = str_trim(str_cut(&line, sep));

		if (str_skipnocase(&cell, "\"") && cell.n > 0)
			cell.n--;
		if (str_isnocase(cell, word))
			return true;
	}
	return false;
}
