/* Slices of bytes. A slice is borrowed and has no closing NUL. */
#ifndef STR_H
#define STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/ascii.h"
#include "base/compiler.h"

struct str {
	const char *p;
	size_t n;
};

#define STR(literal) ((struct str){literal, sizeof(literal) - 1})
#define PLURAL(n) (n), (n) == 1 ? "" : "s" /* the two arguments of "%zu row%s" */
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The arguments of "%.*s", cut to a length that suits a message. */
enum { STR_QUOTED = 80 };
#define QUOTE(s) (int)((s).n < STR_QUOTED ? (s).n : STR_QUOTED), (s).p

struct str str_of(const char *text);
int str_cmp(struct str a, struct str b);

/* If s holds the needle, in any letter case, moves s past it. */
bool str_seeknocase(struct str *s, const char *needle);
bool str_holdsnocase(struct str s, const char *needle);

/* Whether s is one of the n words, in any letter case. */
bool str_isanynocase(struct str s, const char *const words[], size_t n);

/* If s is longer than the suffix and ends with it, takes the suffix off. */
bool str_dropsuffix(struct str *s, struct str suffix);

struct str str_afterlast(struct str s, int sep); /* all of s if no sep */
struct str str_basename(struct str path);        /* of a path from Unix or Windows */

/* Compares the first and last `size` of n bytes: all of them, if n is at most twice that. */
#define SAME_ENDS(a, b, n, size) \
	(memcmp(a, b, size) == 0 && memcmp((a) + (n) - (size), (b) + (n) - (size), size) == 0)

/*
 * Cells are short, so comparisons of fixed sizes, which may overlap, beat a call of memcmp. With
 * memcmp, aggr runs 3% more instructions and pccalls 4%.
 */
static INLINE bool
str_eq(struct str a, struct str b)
{
	if (a.n != b.n)
		return false;
	if (b.n < 4)
		return b.n == 0 ||
		    (a.p[0] == b.p[0] && a.p[b.n / 2] == b.p[b.n / 2] &&
			a.p[b.n - 1] == b.p[b.n - 1]);
	if (b.n < 8)
		return SAME_ENDS(a.p, b.p, b.n, 4);
	if (b.n <= 16)
		return SAME_ENDS(a.p, b.p, b.n, 8);
	return b.n <= 32 ? SAME_ENDS(a.p, b.p, b.n, 16) : memcmp(a.p, b.p, b.n) == 0;
}

static inline bool
str_has(struct str s, int c)
{
	return memchr(s.p, c, s.n) != NULL;
}

/* s without its first n bytes; n is at most s.n. */
static inline struct str
str_from(struct str s, size_t n)
{
	return (struct str){s.p + n, s.n - n};
}

/* Takes what comes before the next sep, or all that is left. */
static inline struct str
str_cut(struct str *rest, int sep)
{
	const char *at = memchr(rest->p, sep, rest->n);
	struct str head = {rest->p, at ? (size_t)(at - rest->p) : rest->n};

	*rest = str_from(*rest, head.n + (at != NULL));
	return head;
}

/* Copies s and returns the end. A short s takes two moves that overlap, and stay within it. */
static INLINE char *
str_put(char *to, struct str s)
{
	if (s.n > 32) {
		memcpy(to, s.p, s.n);
	} else if (s.n >= 16) {
		memcpy(to, s.p, 16);
		memcpy(to + s.n - 16, s.p + s.n - 16, 16);
	} else if (s.n >= 8) {
		memcpy(to, s.p, 8);
		memcpy(to + s.n - 8, s.p + s.n - 8, 8);
	} else if (s.n >= 4) {
		memcpy(to, s.p, 4);
		memcpy(to + s.n - 4, s.p + s.n - 4, 4);
	} else if (s.n > 0) {
		to[0] = s.p[0];
		to[s.n / 2] = s.p[s.n / 2];
		to[s.n - 1] = s.p[s.n - 1];
	}
	return to + s.n;
}

/* Byte for byte, as for a file's magic. */
static inline bool
str_begins(struct str s, struct str prefix)
{
	return s.n >= prefix.n && memcmp(s.p, prefix.p, prefix.n) == 0;
}

/* If s begins with the prefix, moves s past it. */
static INLINE bool
str_skip(struct str *s, struct str prefix)
{
	if (!str_begins(*s, prefix))
		return false;
	*s = str_from(*s, prefix.n);
	return true;
}

/* If s begins with the prefix, in any letter case, moves s past it. */
static inline bool
str_skipnocase(struct str *s, const char *prefix)
{
	size_t i = 0;

	for (; prefix[i] != '\0'; i++)
		if (i == s->n || ascii_lower(s->p[i]) != ascii_lower(prefix[i]))
			return false;
	*s = str_from(*s, i);
	return true;
}

static inline bool
str_isnocase(struct str s, const char *word)
{
	return s.n == strlen(word) && str_skipnocase(&s, word);
}

static inline struct str
str_trim(struct str s)
{
	while (s.n > 0 && ascii_isblank(s.p[0]))
		s = str_from(s, 1);
	while (s.n > 0 && ascii_isblank(s.p[s.n - 1]))
		s.n--;
	return s;
}

/* The next run of non-blanks. */
static inline struct str
str_word(struct str *rest)
{
	struct str word;

	while (rest->n > 0 && ascii_isblank(rest->p[0]))
		*rest = str_from(*rest, 1);
	word = (struct str){rest->p, 0};
	while (word.n < rest->n && !ascii_isblank(word.p[word.n]))
		word.n++;
	*rest = str_from(*rest, word.n);
	return word;
}

#endif
