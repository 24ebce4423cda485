#include <stdlib.h>

#include "sym/source/loop.h"

struct node {
	struct node *target; /* NULL unless it jumps within the range */
	bool from_top, to_branch;
};

static int
by_address(const void *addr, const void *insn)
{
	return ORDER(*(const uint64_t *)addr, ((const struct objdump_insn *)insn)->addr);
}

/* Passes both marks along an edge. True if that taught anything. */
static bool
spread(struct node *from, struct node *to)
{
	bool news = (from->from_top && !to->from_top) || (to->to_branch && !from->to_branch);

	to->from_top |= from->from_top;
	from->to_branch |= to->to_branch;
	return news;
}

static bool
follow(const struct objdump_insn *insn, struct node *node)
{
	bool news = !insn->ends && spread(node, node + 1);

	return (node->target != NULL && spread(node, node->target)) || news;
}

bool
loop_cost(const struct objdump_insn *insns, size_t branch, uint64_t *cost)
{
	const struct objdump_insn *top =
	    bsearch(&insns[branch].target, insns, branch + 1, sizeof *insns, by_address);
	size_t n = top != NULL ? (size_t)(insns + branch - top) + 1 : 0;
	bool anywhere = false, closed;
	struct node *nodes;

	if (n == 0)
		return false;
	nodes = mem_zeroed(n, sizeof *nodes);
	for (size_t i = 0; i < n; i++) {
		const struct objdump_insn *to =
		    top[i].jumps ? bsearch(&top[i].target, top, n, sizeof *top, by_address) : NULL;

		nodes[i].target = to != NULL ? &nodes[to - top] : NULL;
	}
	nodes[0].from_top = nodes[n - 1].to_branch = true;
	/* One mark travels down and the other up, so each sweep goes both ways. */
	for (bool news = true; news;) {
		news = false;
		for (size_t down = 0, up = n - 1; up-- > 0; down++) {
			news |= follow(&top[down], &nodes[down]);
			news |= follow(&top[up], &nodes[up]);
		}
	}
	for (size_t i = 0; i < n; i++)
		anywhere |= top[i].computed && nodes[i].from_top;
	*cost = 0;
	for (size_t i = 0; i < n; i++)
		if (anywhere || (nodes[i].from_top && nodes[i].to_branch))
			*cost += top[i].cost;
	closed = anywhere || nodes[n - 1].from_top;
	mem_free(nodes);
	return closed;
}
