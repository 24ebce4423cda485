# failing PROGRAM COMMAND: COMMAND must fail when PROGRAM does its work and then exits 3.
failing() {
	mkdir -p bin && cp "$(command -v "${2%% *}")" bin/
	printf '#!/bin/sh\n"%s" "$@"\nexit 3\n' "$(command -v "$1")" >"bin/$1" && chmod +x "bin/$1"
	fails "bin/$2"
	rm -r bin
}
