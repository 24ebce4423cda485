#!/bin/sh
# Shows a question answered for each platform, on the samples. "make demo" runs it.
set -eu
cd "$(dirname "$0")/data"

show() {
	printf '\n# %s\n$ %s\n' "$1" "$2"
	sh -c "$2 -o text" 2>&1
}

show 'Xous: the longest spans' 'xousdec p.bin | spanpair | topn 20'
show 'Xous: the costliest blocks' 'xousdec p.bin | spanpair | aggr -c count,self,share,p50,max | topn 5'
show 'DS-5: cycles by function' 'ds5dec trace.txt | symjoin fw.elf | aggr -c count,self,share | topn 3'
show 'Renode: what the machine did' 'renodedec metrics.dump | aggr -c self,share | topn 3'
show 'Renode: calls, from an instruction trace' \
	'retracedec trace.bin | symjoin fw.elf | pccalls | spanpair | aggr -c count,total,self | topn 3'
show 'TIDL: time by component' 'tidldec timestamp.log | spanpair | aggr -k name -c count,mean,max | topn -b mean 4'
show 'MINIX: time by function' 'cprofdec -m 800 profile.call | aggr -c count,total,self,share | topn 3'
