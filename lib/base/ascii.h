/* Classes of characters. Unlike those of <ctype.h>, they do not follow the locale. */
#ifndef ASCII_H
#define ASCII_H

#include <stdbool.h>

static inline bool
ascii_isdigit(int c)
{
	return c >= '0' && c <= '9';
}

static inline int
ascii_lower(int c)
{
	return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static inline bool
ascii_isalnum(int c)
{
	return ascii_isdigit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

static inline bool
ascii_isblank(int c)
{
	return c == ' ' || c == '\t';
}

static inline bool
ascii_iscontrol(int c)
{
	return (unsigned char)c < 0x20 || c == 0x7f;
}

#endif
