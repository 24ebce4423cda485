# decoded DECODER FILE [OPTION ...]: a file and a pipe give the same rows.
# Leaves them in the file "events", and the messages in "remarks".
decoded() {
	agree "$1 ${*:3} $2" "cat $2 | $1 ${*:3}"
	mv out events && cp err remarks
}

# shares LINE ...: the table of the spans in "events".
shares() { gives 'spanpair events | aggr -c count,total,self,share,max | sed 1d' "$@"; }
