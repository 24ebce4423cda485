# Real files, and small tricky ones, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154,SC2034
load ../helpers/common
load ../helpers/plots

xous=$SHARED/data/xous ds5=$SHARED/data/ds5 renode=$SHARED/data/renode cases=$SHARED/cases
aes() { xousdec -x stop=24,databit=15:8,keybit=7:0 "$@" | spanpair; }

@test "Precursor dumps: counts and percentiles" {
	gives 'aes "$xous/hw_aes_1.bin" | aggr -k "" -c count,min,p50,max | sed 1d' 'ns 32768 40940 41350 7132760'
	gives 'cat "$xous/ring_aes_1.bin" | aes | aggr -k "" -c count,min,p50,max | sed 1d' 'ns 32768 122840 123990 7259710'
	gives 'aes "$xous/hw_aes_1.bin" | topn 20 | head -n 1 | cut -f 3' 7132760
	gives 'aes "$xous/hw_aes_1.bin" | aggr -k keybit -c min,p50 | sed 1d | cut -f 4 | sort -n | sed -n "1p;\$p;\$="' 41350 41610 256
}

@test "Precursor dumps: the gate" {
	aes "$xous"/hw_aes_[12].bin | avgruns >old
	exits 0 'aes "$xous"/hw_aes_[34].bin | avgruns | rundiff old -'
	exits 1 'aes "$xous"/ring_aes_?.bin | avgruns | rundiff old -' 'slower: block'
}

@test "Xous cases" {
	cd "$cases/xous" && cp ./* "$folder" && cd "$folder"
	gives 'xousdec wrap.bin | spanpair | cut -f 3' 2000000
	warns 'xousdec sat.bin' saturated && warns 'xousdec <conflict.bin' conflict && warns 'xousdec orphan.bin | spanpair' 'no start'
	warns 'xousdec leak.bin | spanpair | cut -f 3,4,12' '1 start unclosed' && is '2000000 2000000 -' '1000000 1000000 -'
	warns 'xousdec again.bin | spanpair | grep span | cut -f 3' '1 start unclosed' && is 1000000
	fails 'xousdec trunc.bin' 'byte 8' && has out start
	gives 'perf_analyze --file avg --average 2 | tail -n 1 | cut -f 6' 2000000
}

@test "DS-5 reports" {
	while read -r file instructions cycles gaps; do
		warns "cat $ds5/$file | ds5dec | aggr -k '' -c count,total | sed 1d" "$gaps"
		is "cycles $instructions $cycles"
	done <<-'END'
		etmv3_0x10.txt 7205 24968 735915 cycles
		ptmv1_0x13.txt 9592 76274 96305 cycles
		old-ptm_0x13.txt 9592 76274 96305 cycles
		older-etm_0.txt 7205 25744 ds5dec
	END
	gives 'ds5dec "$ds5/ptmv1_0x13.txt" | awk "\$7 == \"-\" { sum += \$3 } END { print sum }"' 2734
	agree 'ds5dec "$ds5/ptmv1_0x13.txt"' 'ds5dec "$ds5/old-ptm_0x13.txt"'
}

@test "DS-5 reports: flow is on just the rows that DS-5 calls branches" {
	for file in etmv3_0x10.txt ptmv1_0x13.txt; do
		awk -F '\t' '$1 == "Instruction" { print $7, $6 }' "$ds5/$file" >theirs
		exits 0 'ds5dec "$ds5/$file" | grep sample | cut -f 13 | paste - theirs'
		awk '($1 ~ /flow/) != ($2 == "true") && $3 !~ /^(ISB|Cannot|Unknown)/ && $3 != "" { print; bad = 1 } END { exit bad }' out
	done
}

@test "DS-5 cases" {
	totals() { ds5dec "$cases/ds5/$1.tsv" | symjoin "$cases/ds5/$1.pkl" | aggr -k "$2" -c total | sed '1d; s/.cycles//'; }
	gives 'totals thumb name' 'f 31' 'g 1'
	gives 'totals spaces name' 'f 2047'
	gives 'totals bigfunc name' 'big 121' 'h 1'
	gives 'totals namesake module,name' 'A.dll f 100' 'A.dll g 1' 'B.dll f 7'
	warns 'totals unknown name' '50 cycles' && is '(unknown) 40' 'f 10'
	for file in jython.pkl listing.txt; do
		gives "at 0x80001104 | symjoin $cases/ds5/$file | cut -f 10,11" 'B.dll g'
	done
}

@test "Renode dumps" {
	for file in cm4.dump cm4-writer1.12.dump cm4-writer1.13.dump; do
		gives "cat $renode/$file | renodedec | wc -l | tr -d ' '" 2761
		gives "renodedec $renode/$file | awk '{ sum[\$6 (\$7 != \"-\") (\$6 == \"accesses\" ? \$11 : \"\")] += \$3 } END { for (k in sum) print k, sum[k] }' | sort" \
			'accesses0read 1311' 'accesses0write 1235' 'accesses1read 32' 'accesses1write 34' 'exceptions0 29' 'ops0 4434'
	done
	gives 'renodedec "$renode/cm4.dump" | grep -c uart' 62
	fails 'renodedec "$renode/cm4-sigkill.dump"' '13 bytes' && [ "$(grep -c sample out)" = 9177 ]
	warns 'renodedec <"$renode/cm4-reset.dump"' reset
	gives 'renodedec "$renode/rv64-overlap.dump" | awk "\$6 == \"ops\"" | cut -f 9 | sort -u' hart0 hart1
}

@test "Renode traces: every form gives the same addresses, and the calls are exact" {
	for file in cm4-pc.txt cm4-pcop.txt cm4-disas.txt cm4-mem.txt cm4-mem.bin; do
		agree 'retracedec "$renode/cm4-pc.bin" | cut -f 7' "retracedec $renode/$file | cut -f 7"
	done
	fails 'retracedec "$renode/cm4-opcode.bin"' 'Opcode mode'
	for decode in 'gunzip <"$renode/cm4-pcop.bin.gz" | retracedec' 'retracedec "$renode/cm4-disas.txt"'; do
		gives "$decode"' | symjoin "$renode/cm4.elf" | pccalls | spanpair | aggr -k name -c count,total | grep -E "^(fib|fill|put|work)"' \
			'fib insns 250 2340' 'fill insns 10 1470' 'put insns 30 210' 'work insns 10 4280'
	done
}

@test "TIDL cases, through execution_graph" {
	graph() { execution_graph -v 1 -o svg "$cases/tidl/$1.log"; }
	exits 0 'graph colour'
	gives 'grep ":pfw: " svg | sed "s/.*fill=//; s/>.*//" | uniq -c | awk "{ print \$1 }"' 2
	for name in noend nopfw; do warns "graph $name" unfinished && has svg '>unfinished<'; done
	exits 0 'graph nostart' && has svg '>1000 µs<' && lacks svg pfw
	warns 'graph stale' 'frame 2' && has svg '>1000 µs<' && has svg '>unfinished<'
	exits 0 'graph order' && has out ' 2500.0 microseconds'
	gives 'tidldec "$cases/tidl/order.log" | spanpair | aggr -k name -c mean | grep frame' 'frame ns 2985000'
	for name in cut bad dup; do fails "graph $name" && grep -q "$name.log:[0-9]*: " err; done
	exits 0 'graph eop' && has svg '>9980 µs<' && has svg ' EVE1+DSP1<'
}

@test "MINIX cases, through cprofalyze" {
	list() { cprofalyze 1 "${@:2}" "$cases/minix/$1"; }
	exits 0 'list dup.call' && has out 'mfs#2'
	[ "$(awk '$2 ~ /^[0-9]+\.[0-9][0-9]$/ { sum += $2 } END { print sum }' out)" = 9100 ]
	exits 0 'list big.call' && has out 3000000000
	exits 0 'list dash.call' && has out ' --- do_write get_block'
	fails 'list short.call' 'byte ' && has out main
	fails 'list neg.call' 'byte '
	agree 'list tie.call -f -t' 'list tie.call -f -t'
	fails 'list b.stat' statistical
}
