/* Slices of bytes. A slice is borrowed and has no closing NUL. */
#ifndef STR_H
#define STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct str {
	const char *p;
	size_t n;
};

#define STR(literal) ((struct str){literal, sizeof(literal) - 1})
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The arguments of "%.*s", cut to a length that suits a message. */
#define QUOTE(s) (int)((s).n < 80 ? (s).n : 80), (s).p

#ifdef __GNUC__
#define PRINTFLIKE(fmt, first) __attribute__((format(printf, fmt, first)))
#else
#define PRINTFLIKE(fmt, first)
#endif

struct str str_of(const char *text);
int str_cmp(struct str a, struct str b);

/* These three ignore ASCII letter case. */
bool str_is(struct str s, const char *word);
bool str_skip(struct str *s, const char *prefix);
bool str_seek(struct str *s, const char *needle); /* moves s past needle */

struct str str_trim(struct str s);
struct str str_word(struct str *rest);            /* the next run of non-blanks */
struct str str_after_last(struct str s, int sep); /* all of s if no sep */

static inline bool
str_eq(struct str a, struct str b)
{
	return a.n == b.n && memcmp(a.p, b.p, a.n) == 0;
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

/* Copies s and returns the end. Cells are short, and a call would cost more. */
static inline char *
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

/* <ctype.h> follows the locale; these do not. */
static inline bool
is_digit(int c)
{
	return c >= '0' && c <= '9';
}

static inline int
to_lower(int c)
{
	return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static inline bool
is_alnum(int c)
{
	return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
}

static inline bool
is_blank(int c)
{
	return c == ' ' || c == '\t';
}

static inline bool
is_control(int c)
{
	return (unsigned char)c < 0x20 || c == 0x7f;
}

#endif
