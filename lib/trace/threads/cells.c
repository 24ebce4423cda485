#include "trace/threads/cells.h"

struct cells_block {
	struct cells_block *older;
	uint64_t words[CELLS_BLOCK / sizeof(uint64_t)];
};

static void
hand_over(struct cells_block **from, struct cells_block **to)
{
	struct cells_block *block = *from;

	*from = block->older;
	block->older = *to;
	*to = block;
}

void
cells_grow(struct cells *heap)
{
	if (heap->spare == NULL)
		heap->spare = mem_zeroed(1, sizeof *heap->spare);
	hand_over(&heap->spare, &heap->blocks);
	heap->next = (unsigned char *)heap->blocks->words;
	heap->left = CELLS_BLOCK;
}

struct cells
cells_successor(struct cells *heap)
{
	struct cells successor = {.spare = heap->spare};

	heap->spare = NULL;
	return successor;
}

void
cells_replace(struct cells *heap, const struct cells *successor)
{
	struct cells_block *garbage = heap->blocks;

	*heap = *successor;
	while (garbage != NULL)
		hand_over(&garbage, &heap->spare);
}

static void
free_blocks(struct cells_block **list)
{
	while (*list != NULL) {
		struct cells_block *older = (*list)->older;

		mem_free(*list);
		*list = older;
	}
}

void
cells_trim(struct cells *heap)
{
	free_blocks(&heap->spare);
}

void
cells_free(struct cells *heap)
{
	free_blocks(&heap->spare);
	free_blocks(&heap->blocks);
}

void *
cells_move(struct cells *to, struct cell *chain, size_t size)
{
	struct cell *newest = NULL, **link = &newest;

	for (; chain != NULL && chain->moved == NULL; chain = chain->older) {
		*link = memcpy(cells_new(to, size), chain, size);
		chain->moved = *link;
		link = &(*link)->older;
	}
	*link = chain != NULL ? chain->moved : NULL;
	return newest;
}
