#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/ctffolder.h"

static char *
path_in(struct str folder, const char *name)
{
	struct buf path = {0};

	buf_printf(&path, "%.*s%s%s", (int)folder.n, folder.p,
	    folder.n == 0 || folder.p[folder.n - 1] == '/' ? "" : "/", name);
	return path.p;
}

char *
ctffolder_metadata(struct str folder)
{
	return path_in(folder, "metadata");
}

bool
ctffolder_hasmetadata(struct str folder)
{
	char *path = ctffolder_metadata(folder);
	bool found = access(path, F_OK) == 0;

	mem_free(path);
	return found;
}

/* Not the metadata, nor an ELF file or notes that are kept with the trace. */
static bool
is_stream(const char *path, const char *name)
{
	const struct kind *kind;

	if (name[0] == '.' || strcmp(name, "metadata") == 0 || !inputs_isregular(path))
		return false;
	kind = inputs_kind(path);
	return kind != NULL &&
	    (kind->evidence == KINDS_BY_SHAPE || strcmp(kind->advice, "ctfdec") == 0);
}

size_t
ctffolder_streams(const char *folder, char ***paths)
{
	ARRAY(char *) streams = {0};
	struct dirent **entries;
	int n;

	if (!ctffolder_hasmetadata(str_of(folder)))
		cli_die("%s: Is a directory, and has no CTF metadata: name the log in it", folder);
	if ((n = scandir(folder, &entries, NULL, alphasort)) < 0)
		cli_die("%s: %s", folder, strerror(errno));
	for (int i = 0; i < n; i++) {
		char *path = path_in(str_of(folder), entries[i]->d_name);

		if (is_stream(path, entries[i]->d_name))
			*ARRAY_PUSH(streams) = path;
		else
			mem_free(path);
		free(entries[i]);
	}
	free(entries);
	if (streams.n == 0)
		cli_die("%s: there is no stream, such as channel0_0, beside the metadata", folder);
	*paths = streams.at;
	return streams.n;
}
