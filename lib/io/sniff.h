/* What an input's first bytes look like. A probe for one kind of file is made of these. */
#ifndef SNIFF_H
#define SNIFF_H

#include "base/str.h"

typedef bool sniff_probe(struct str bytes);

bool sniff_istext(struct str bytes);
bool sniff_isutf16(struct str head);
bool sniff_isbarecr(struct str head);
bool sniff_isgzip(struct str head);
bool sniff_isarchive(struct str head); /* zip, xz, zstd or bzip2 */

/* Takes the next line of a head, less any BOM and CR. */
struct str sniff_nextline(struct str *rest);
bool sniff_anyline(struct str head, sniff_probe *probe);

/* The cell may be in quotes, and in any letter case. */
bool sniff_hascell(struct str line, int sep, const char *word);

#endif
