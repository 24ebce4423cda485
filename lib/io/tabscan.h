/*
 * Finding the separators in a row many bytes at a time. It may
 * read SCAN_PAD bytes past the last one that matters.
 */
#ifndef SCAN_H
#define SCAN_H

#include <stdint.h>

#include "base/str.h"

enum { SCAN_PAD = 64, SCAN_MAXTABS = 32 };

struct scan {
	size_t length; /* up to the first backslash, or control byte other than a tab */
	size_t ntabs;  /* the tabs before that, counted no further than SCAN_MAXTABS */
	size_t tabs[SCAN_MAXTABS];
};

/* p must hold a byte that ends the scan. */
void scan_row(const char *p, struct scan *found);

#endif
