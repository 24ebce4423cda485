/* ctfdec: decode CTF traces from Zephyr and barectf. */
#include <sys/stat.h>

#include "cli/ctffolder.h"
#include "decode/ctf/ctf.h"

static const struct program program = {
    .name = "ctfdec",
    .letters = "ClM:",
    .synopsis = "[-Cl] [-M metadata] [file ...]",
    .help = "Decode CTF 1.8 streams from Zephyr or barectf to events, in ns. Starts and stops\n"
	    "are in the modules task (named after the thread), idle, os and isr. Any other\n"
	    "event is a mark in the module event, with its name, and its fields as attrs.\n"
	    "A folder that has one stream stands for that stream.\n\n"
	    "  -C           time kernel and function calls too, on a track for each thread\n"
	    "  -l           if the stream is corrupt, warn and exit 0\n"
	    "  -M metadata  the trace's metadata (default: \"metadata\" beside the stream)\n\n"
	    "example: ctfdec trace/channel0_0 | spanpair | aggr\n",
};

/* Finds and reads the metadata in the folder of the stream at `path`. */
static int
read_beside(struct in *in, const char *path, struct tsdl *metadata)
{
	char *beside = ctffolder_metadata(ctffolder_of(path));

	if (strcmp(path, "-") == 0 || !ctffolder_hasmetadata(ctffolder_of(path)))
		in_wrongkind(in,
		    "no metadata lies beside the stream: name it with -M (in Zephyr, "
		    "subsys/tracing/ctf/tsdl/metadata of the tree that built the firmware)");
	else if (!inputs_read(beside, READS_METADATA, tsdl_read, metadata))
		in_wrongkind(in, "it cannot be decoded without its metadata");
	mem_free(beside);
	return in_result(in);
}

static int
decode_beside(struct in *in, const struct sink *sink, const void *options)
{
	struct ctf_options own = *(const struct ctf_options *)options;
	struct tsdl metadata = {0};

	own.metadata = &metadata;
	if (read_beside(in, args.noperands > 0 ? args.operands[sink->run - 1] : "-", &metadata) ==
	    0)
		ctf_decode(in, sink, &own);
	tsdl_free(&metadata);
	return in_result(in);
}

/* A folder stands for its stream. Several would not be merged by time, so the user chooses. */
static void
find_stream(char **operand)
{
	enum { MOST_SHOWN = 4 };
	struct buf shown = {0};
	struct stat st;
	char **streams;
	size_t n;

	if (strcmp(*operand, "-") == 0 || stat(*operand, &st) != 0 || !S_ISDIR(st.st_mode))
		return;
	if ((n = ctffolder_streams(*operand, &streams)) == 1) {
		*operand = streams[0];
		mem_free(streams);
		return;
	}
	for (size_t i = 0; i < MIN(n, MOST_SHOWN); i++)
		buf_printf(&shown, "%s%s", i > 0 ? ", " : "", streams[i]);
	if (n > MOST_SHOWN)
		buf_printf(&shown, " and %zu more", n - MOST_SHOWN);
	cli_die("%s: it has several streams, so name those to read: %s", *operand, shown.p);
}

int
main(int argc, char *argv[])
{
	static struct tsdl metadata;
	struct ctf_options options = {&metadata, false};
	const char *path = NULL;

	args_start(&program, argc, argv);
	for (int letter; (letter = args_next()) != 0;) {
		switch (letter) {
		case 'C': options.calls = true; break;
		case 'M': path = args.value; break;
		}
	}
	if (path != NULL && !inputs_read(path, READS_METADATA, tsdl_read, &metadata))
		cli_exit(CLI_ERROR);
	for (int i = 0; i < args.noperands; i++)
		find_stream(&args.operands[i]);
	inputs_decode(path != NULL ? ctf_decode : decode_beside, &options);
	cli_exit(CLI_DONE);
}
