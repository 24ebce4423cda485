/*
 * The memory of the hypotheses. They share chains of cells, which never change, so to fork a
 * hypothesis is to copy a few pointers. Garbage is dropped by moving what is in use to a new heap.
 */
#ifndef CELLS_H
#define CELLS_H

#include <stdint.h>

#include "base/mem.h"

enum { CELLS_BLOCK = 1 << 16 }; /* bytes */

/* The first member of whatever is kept in a chain. */
struct cell {
	struct cell *older;
	struct cell *moved; /* its copy in the next heap */
};

/*
 * A zeroed one is empty. Unlike an arena, it hands its blocks on to the next heap and does not
 * clear them: fresh pages took a fifth of the time with 250 threads.
 */
struct cells {
	struct cells_block *blocks, *spare;
	unsigned char *next;
	size_t left, bytes;
};

void cells_grow(struct cells *heap);

/* Not zeroed. The size must be below CELLS_BLOCK. */
static inline void *
cells_new(struct cells *heap, size_t size)
{
	size = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
	if (heap->left <= size)
		cells_grow(heap);
	heap->bytes += size;
	heap->left -= size;
	heap->next += size;
	return heap->next - size;
}

/* An empty heap to move this one's cells to, and the call that then puts it in this one's place. */
struct cells cells_successor(struct cells *heap);
void cells_replace(struct cells *heap, const struct cells *successor);
void cells_trim(struct cells *heap); /* frees the spare blocks */
void cells_free(struct cells *heap);

/* Copies a chain of cells of this size, and shares any part that has been copied already. */
void *cells_move(struct cells *to, struct cell *chain, size_t size);

/* Chains are compared by a hash of all that they hold, which is built with this. */
static inline uint64_t
cells_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 29;
}

#endif
