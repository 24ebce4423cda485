# shellcheck disable=SC2016,SC2154
load ../helpers/common
load ../helpers/frontends
load ../helpers/minix

sample() { { profile && process vfs main:1:0 'main write:9:1000' 'main write get:2:5000' 'main Read:3:20000' 'main Read get:4:3000'; } >'my file'; }
rows() { cprofalyze 1 "$@" 'my file' | grep '^  *[0-9]' | sed 's/^ *//; s/   */ /'; }

@test "by path, with --- only for the same ancestors" {
	sample
	gives rows '1 0.00  main' '3 20.00   --- Read' '4 3.00   --- --- get' '9 1.00   --- write' '2 5.00   --- --- get'
	{ profile && process p 'a b c:1:0' 'a x c:1:0'; } >'my file'
	gives rows '1 0.00  a b c' '1 0.00   --- x c'
}

@test "every order, totals and -n" {
	sample
	gives 'rows -o -i -n 3' '1 0.00  main' '9 1.00  main write' '2 5.00  main write get'
	gives 'rows -c -n 2' '9 1.00  main write' '4 3.00  main Read get'
	gives 'rows -t -n 2' '3 20.00  main Read' '2 5.00  main write get'
	gives 'rows -ft' '3 20.00  Read' '6 8.00  get' '9 1.00  write' '1 0.00  main'
}

@test "the kernel comes first, and a repeated or empty process is listed" {
	{ profile && process mfs f:3000000000:1 && process idle && process kernel f:1:1 && process mfs f:1:1 g:1:1; } >in
	gives 'cprofalyze 1 in | grep "call paths" | tr -s " "' 'kernel 1 call paths' 'idle 0 call paths' 'mfs 1 call paths' 'mfs#2 2 call paths'
	exits 0 'cprofalyze 1 in' && has out '3000000000  '
}

@test "a bad file fails it, but not the files after it" {
	sample
	fails 'cprofalyze 1 nothing "my file"' 'nothing: No such file'
	has out 'Data file: my file'
	head -c 700 'my file' >short
	fails 'cprofalyze 1 short' 'byte 567'
	has out ' --- write'
	fails 'cprofalyze -t "my file"' MHz
	for p in cprofdec sort; do failing $p "cprofalyze 1 $data/profile.call"; done
}
