/* The tokens of TSDL, the language of CTF's metadata. */
#ifndef TSDLLEX_H
#define TSDLLEX_H

#include "io/in.h"

enum tsdllex_kind { TSDLLEX_END, TSDLLEX_WORD, TSDLLEX_QUOTED, TSDLLEX_SIGN };

/* Set `in` and `rest`, and call tsdllex_next. After any error, only the end is left. */
struct tsdllex {
	struct in *in; /* keeps the line and the error */
	struct str rest;
	enum tsdllex_kind kind;
	struct str token; /* a word may be a number or hold dots; quotes are left out */
};

/* Moves on, and returns the token that it leaves. */
struct str tsdllex_next(struct tsdllex *l);

/* Whether the token is this word or sign, in any letter case. tsdllex_take moves past it if so. */
bool tsdllex_is(const struct tsdllex *l, const char *text);
bool tsdllex_take(struct tsdllex *l, const char *text);

/* Whether a block goes on. If not, its } is taken. */
bool tsdllex_inblock(struct tsdllex *l);

/* These record an error if the token is anything else. */
void tsdllex_expect(struct tsdllex *l, const char *sign);
struct str tsdllex_name(struct tsdllex *l); /* bare or quoted */
uint64_t tsdllex_number(struct tsdllex *l);
void tsdllex_unexpected(struct tsdllex *l, const char *wanted);

/* Moves past a value that is of no use. */
void tsdllex_skipvalue(struct tsdllex *l);

#endif
