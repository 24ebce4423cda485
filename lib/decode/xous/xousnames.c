#include <stdio.h>

#include "decode/xous/xousnames.h"
#include "event/cell.h"
#include "io/csv.h"

struct files {
	struct str path[XOUS_FILES];
};

/* The usual image since March 2024. */
static const char *const usual_processes[XOUS_PIDS] = {NULL, "kernel", "xous-ticktimer", "xous-log",
    "xous-names", "xous-susres", "graphics-server", "early_settings", "keyboard", "spinor", "llio",
    "com", "net", "dns", "gam", "ime-frontend", "ime-plugin-shell", "codec", "modals", "root-keys",
    "trng", "sha2", "jtag", "status", "shellchat", "pddb", "usb-device-xous", "vault"};

static struct str
keep(struct xous_names *names, struct str text)
{
	struct buf cell = {0};

	cell_escape(&cell, text);
	text = arena_copy(&names->text, buf_str(&cell));
	buf_free(&cell);
	return text;
}

static struct str
numbered(struct xous_names *names, const char *prefix, size_t number)
{
	char text[NUM_ROOM];

	snprintf(text, sizeof text, "%s%u", prefix, (unsigned)number);
	return keep(names, str_of(text));
}

/* A process is the same in any letter case. */
static struct files *
files_of(struct xous_names *names, struct str process)
{
	struct buf lower = {0};
	struct files *files;

	for (size_t i = 0; i < process.n; i++)
		buf_addc(&lower, ascii_lower(process.p[i]));
	files = map_get(&names->paths, buf_str(&lower));
	buf_free(&lower);
	return files;
}

static void
set_path(struct xous_names *names, struct str process, uint64_t id, struct str path)
{
	files_of(names, keep(names, process))->path[id] = keep(names, path);
}

void
xousnames_init(struct xous_names *names)
{
	*names = (struct xous_names){.paths = MAP(struct files, MAP_UNLIMITED)};
	for (size_t pid = 0; pid < XOUS_PIDS; pid++)
		if (usual_processes[pid] != NULL)
			names->process[pid] = str_of(usual_processes[pid]);
	set_path(names, STR("pddb"), 0, STR("services/pddb/src/main.rs"));
	set_path(names, STR("pddb"), 1, STR("services/pddb/src/backend/dictionary.rs"));
	set_path(names, STR("shellchat"), 2, STR("services/shellchat/src/cmds/pddb_cmd.rs"));
	set_path(names, STR("vault"), 1, STR("apps/vault/src/actions.rs"));
}

/* Whether a line of a build log is "PID 2: name", perhaps after a time stamp or in quotes. */
static bool
pid_line(struct str line, uint64_t *pid, struct str *name)
{
	struct str rest = line;
	bool quoted = str_skipnocase(&rest, "\""), first;

	rest = str_trim(rest);
	first = str_skipnocase(&rest, "PID");
	if (!first && !str_seeknocase(&rest, " PID ") && !str_seeknocase(&rest, "\tPID "))
		return false;
	if (!str_has(rest, ':') || !num_parse(str_trim(str_cut(&rest, ':')), pid))
		return false;
	*name = str_trim(quoted ? str_cut(&rest, '"') : rest);
	return name->n > 0 && !str_has(*name, ' ');
}

int
xousnames_readpids(struct in *in, void *context)
{
	struct xous_names *names = context;
	struct str line, name;
	uint64_t pid;

	memset(names->process, 0, sizeof names->process);
	while (in_typedline(in, &line) > 0) {
		if (!pid_line(line, &pid, &name))
			continue;
		in->has_rows = true;
		if (pid >= XOUS_PIDS) {
			in_warn(in,
			    "a log has room only for PIDs up to 31; a higher one shows as PID "
			    "minus 32");
			continue;
		}
		name = keep(names, name);
		if (names->process[pid].n > 0 && !str_eq(names->process[pid], name))
			in_warn(in,
			    "a PID is named again, as in a log of two builds; the last name is "
			    "used");
		names->process[pid] = name;
	}
	return in->has_rows ?
	    in_result(in) :
	    in_wrongkind(
		in, "no line like 'PID 2: xous-ticktimer': -p takes the image's build log");
}

int
xousnames_readfiles(struct in *in, void *names)
{
	struct str line;

	while (in_typedline(in, &line) > 0) {
		struct str path = line, process = str_word(&path);
		uint64_t id;

		if (csv_isblank(line) || process.p[0] == '#')
			continue;
		if (!num_parse(str_word(&path), &id) || id >= XOUS_FILES || str_trim(path).n == 0 ||
		    str_has(line, '"'))
			return in_damaged(in,
			    "'%.*s' is not 'process file-id path', with an id from 0 to 7, blanks "
			    "between and no quotes",
			    QUOTE(line));
		set_path(names, process, id, str_trim(path));
		in->has_rows = true;
	}
	return in->has_rows ? in_result(in) : in_wrongkind(in, "no line of 'process file-id path'");
}

void
xousnames_resolve(struct xous_names *names)
{
	for (size_t pid = 0; pid < XOUS_PIDS; pid++) {
		const struct files *files;

		if (names->process[pid].n == 0)
			names->process[pid] = numbered(names, "pid", pid);
		files = files_of(names, names->process[pid]);
		for (size_t id = 0; id < XOUS_FILES; id++)
			names->file[pid][id] =
			    files->path[id].n > 0 ? files->path[id] : numbered(names, "fid", id);
	}
}

void
xousnames_free(struct xous_names *names)
{
	map_free(&names->paths);
	arena_free(&names->text);
}
