#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "sym/source/debugcopy.h"
#include "io/coproc.h"
#include "io/spool.h"
#include "sym/elf.h"

enum { REACH = 1 << 20 }; /* bytes; a discarded section is taken to be no longer */
enum { E_MACHINE = 18 };  /* where an ELF file has the two bytes that name its machine */

/* The start of the first gap in the code that is wide enough. */
static uint64_t
find_grave(const struct sym_module *m)
{
	size_t i = 0;

	while (i + 1 < m->code.n && m->code.at[i + 1].first - m->code.at[i].last <= REACH)
		i++;
	return (m->code.at[i].last | 15) + 1;
}

/* False unless it is a linked ELF file. */
static bool
read_file(const char *path, struct buf *bytes, struct dwarf *dwarf)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK);
	struct in in;
	bool linked;

	if (fd < 0)
		return false;
	in_fd(&in, fd, NULL);
	linked = elf_copy(&in, bytes, dwarf);
	in_free(&in);
	close(fd);
	return linked;
}

/* With -I, the host's objcopy reads any machine's file, though it forgets which that was. */
static bool
run_objcopy(
    const char *addr2line, int patience, const struct dwarf *d, const char *from, const char *to)
{
	const char *tool = strstr(str_afterlast(str_of(addr2line), '/').p, "addr2line");
	struct buf program = {0}, format = {0}, file = {0};
	struct coproc objcopy;
	struct str line;

	if (tool != NULL)
		buf_printf(&program, "%.*sobjcopy%s%c", (int)(tool - addr2line), addr2line,
		    tool + strlen("addr2line"), '\0');
	buf_printf(&format, "elf%zu-%s%c", 8 * d->word, d->big_endian ? "big" : "little", '\0');
	coproc_start(&objcopy,
	    (const char *const[]){tool != NULL ? program.p : "objcopy", "-I", format.p,
		"--decompress-debug-sections", coproc_file(&file, from), to, NULL},
	    patience);
	while (coproc_line(&objcopy, &line))
		continue;
	buf_free(&program);
	buf_free(&format);
	buf_free(&file);
	return objcopy.finished;
}

/* Returns an errno, or 0. LLVM's objcopy cannot write to a file that has no name. */
static int
decompress(
    const char *addr2line, int patience, const char *path, struct buf *bytes, struct dwarf *dwarf)
{
	struct buf folder = {0}, plain = {0};
	char machine[2];
	int error;

	memcpy(machine, bytes->p + E_MACHINE, sizeof machine);
	buf_printf(&folder, "%s/profpipe.XXXXXX%c", spool_folder(), '\0');
	error = mkdtemp(folder.p) == NULL ? errno : 0;
	if (error == 0) {
		buf_printf(&plain, "%s/elf%c", folder.p, '\0');
		if (run_objcopy(addr2line, patience, dwarf, path, plain.p) &&
		    read_file(plain.p, bytes, dwarf))
			memcpy(bytes->p + E_MACHINE, machine, sizeof machine);
		unlink(plain.p);
		rmdir(folder.p);
	}
	buf_free(&folder);
	buf_free(&plain);
	return error;
}

struct debugcopy
debugcopy_make(
    struct symtab *symtab, const struct sym_module *module, const char *addr2line, int patience)
{
	const struct sym *s = sym_find(symtab, module->bias);
	bool symbol_at_zero = s != NULL && s->module == module && s->label.n > 0;
	enum discarded found = DISCARDED_NONE;
	struct debugcopy copy = {0};
	struct buf bytes = {0};
	struct dwarf dwarf;

	if (module->code.n > 0 && module->code.at[0].first < REACH &&
	    read_file(module->path, &bytes, &dwarf)) {
		if (dwarf.compressed)
			copy.error = decompress(addr2line, patience, module->path, &bytes, &dwarf);
		found = discarded_move(&dwarf, find_grave(module), symbol_at_zero);
	}
	copy.unreadable = found == DISCARDED_UNREADABLE;
	if (found == DISCARDED_MOVED &&
	    ((copy.file = spool_namelessfile()) == NULL ||
		fwrite(bytes.p, 1, bytes.n, copy.file) != bytes.n ||
		fseek(copy.file, 0, SEEK_SET) != 0))
		copy.error = errno;
	buf_free(&bytes);
	return copy;
}
