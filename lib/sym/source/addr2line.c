/*
 * An answer is the address, and then two lines for each frame: the function, and file:line.
 * Only the next address shows that it is complete, so a batch ends with one that has no code.
 */
#include <inttypes.h>

#include "sym/source/addr2line.h"
#include "base/num.h"

#define NOWHERE UINT64_MAX /* for a 32-bit file, GNU's echoes only the low half */

enum { MAXFRAMES = 1000 };

bool
addr2line_start(struct addr2line *a, const char *program, const char *path, int patience)
{
	struct buf file = {0};
	bool started;

	started = coproc_start(&a->process,
	    (const char *const[]){program, "-a", "-f", "-i", "-e", coproc_file(&file, path), NULL},
	    patience);
	buf_free(&file);
	return started;
}

void
addr2line_ask(struct addr2line *a, uint64_t addr)
{
	char text[NUM_ROOM];

	coproc_send(&a->process, (struct str){text, (size_t)(num_puthex(text, addr) - text)});
}

void
addr2line_endbatch(struct addr2line *a)
{
	addr2line_ask(a, NOWHERE);
}

static bool
parse_echo(struct str line, uint64_t *addr)
{
	return str_skipnocase(&line, "0x") && num_parsehex(line, addr);
}

/* "file:12", "file:12 (discriminator 3)", "file:?" or "??:0". */
static bool
parse_position(struct str text, struct addr2line_frame *frame)
{
	struct str rest = str_afterlast(text, ':'), number;

	if (rest.n == text.n)
		return false;
	frame->path = (struct str){text.p, text.n - rest.n - 1};
	number = str_word(&rest);
	if (!str_eq(number, STR("?")) && !num_parse(number, &frame->line))
		return false;
	if (frame->path.n == 0 || str_eq(frame->path, STR("??"))) {
		frame->path.n = 0;
		frame->line = 0;
	}
	return true;
}

static bool
strange(struct addr2line *a, struct str line)
{
	return coproc_fail(
	    &a->process, "wrote \"%.*s\", which is not what addr2line would", QUOTE(line));
}

/* Reads frames up to the next address. */
static bool
read_frames(struct addr2line *a)
{
	struct str line;

	a->frames.n = 0;
	arena_free(&a->text);
	while (coproc_line(&a->process, &line)) {
		struct addr2line_frame frame = {.function = STR("")};

		if (parse_echo(line, &a->echo))
			return a->frames.n > 0 || strange(a, line);
		if (a->frames.n == MAXFRAMES)
			return coproc_fail(
			    &a->process, "gave over 1,000 functions for one address");
		if (!str_eq(line, STR("??")))
			frame.function = arena_copy(&a->text, line);
		if (!coproc_line(&a->process, &line))
			return false;
		if (!parse_position(arena_copy(&a->text, line), &frame))
			return strange(a, line);
		*ARRAY_PUSH(a->frames) = frame;
	}
	return false;
}

bool
addr2line_answer(struct addr2line *a, uint64_t addr)
{
	struct str line;

	if (a->process.pid == 0)
		return false;
	if (!a->echoed) {
		if (!coproc_line(&a->process, &line))
			return false;
		if (!parse_echo(line, &a->echo))
			return strange(a, line);
		a->echoed = true;
	} else if ((a->echo == NOWHERE || a->echo == UINT32_MAX) && a->echo != addr &&
	    !read_frames(a)) {
		return false;
	}
	if (a->echo != addr)
		return coproc_fail(&a->process,
		    "answered for 0x%" PRIx64 " when asked about 0x%" PRIx64, a->echo, addr);
	return read_frames(a);
}
