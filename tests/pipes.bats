# How programs treat the pipes that they are given.
# shellcheck disable=SC2016,SC2154
load helpers/common

# Reads its input to the end, and prints the size of the pipe (1032 is F_GETPIPE_SZ).
pipe_size() { perl -e '1 while <STDIN>; print fcntl(STDIN, 1032, 0) + 0, "\n"'; }

@test "a pipe is enlarged only once it has carried volume" {
	needs perl
	perl -e 'pipe(R, W); exit !($^O eq "linux" && fcntl(W, 1031, 1 << 20))' || skip 'needs large pipes'
	! grep -qse -DPORTABLE "$(dirname "$(command -v ds5dec)")/flags" || skip 'a portable build leaves pipes alone'
	agree 'echo | pipe_size' 'ds5dec "$data/trace.txt" | pipe_size'
	gen ds5 n=50000 >trace
	gives 'ds5dec trace | pipe_size' 1048576
	# The reader does it too, for writers such as zcat and awk.
	agree 'echo | pipe_size' 'cat "$data/trace.txt" | { ds5dec >/dev/null; pipe_size; }'
	gives 'cat trace | { ds5dec >/dev/null; pipe_size; }' 1048576
}

# nonblocking HANDLE COMMAND ...
nonblocking() { perl -MFcntl -e "fcntl($1, F_SETFL, O_NONBLOCK) or die; exec @ARGV" "${@:2}"; }

@test "a non-blocking input or output is waited for" {
	needs perl
	gen ds5 n=5000 >trace
	agree 'ds5dec trace' '{ sleep 0.2; cat trace; } | nonblocking STDIN ds5dec'
	agree 'ds5dec trace' 'nonblocking STDOUT ds5dec trace | { sleep 0.2; cat; }'
}
