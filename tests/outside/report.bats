# report.mk on real Xous dumps, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154,SC2034
load ../helpers/common

dumps=$SHARED/data/xous
decode='xousdec -x stop=24,databit=15:8,keybit=7:0'

# average MEASURE DUMP ...
average() { $decode "${@:2}" | spanpair | avgruns -k keybit -b "$1"; }

# same_verdicts MEASURE OLD NEW STATUS: the dumps are patterns.
same_verdicts() {
	printf '%s\n' "PROFPIPE_LOGS = \$(wildcard $dumps/\$(RUNS).bin)" "PROFPIPE_DECODE = $decode | spanpair" \
		'PROFPIPE_KEYS = keybit' "PROFPIPE_MEASURE = $1" 'include $(shell reportmk path)' >Makefile
	exits 0 "make baseline 'RUNS=$2' && make report 'RUNS=$3'"
	exits 0 "average $1 \"\$dumps\"/$2.bin >old.tsv && average $1 \"\$dumps\"/$3.bin >new.tsv"
	cmp old.tsv baseline.tsv
	cmp new.tsv profpipe-out/new.tsv
	exits "$4" 'rundiff -o text old.tsv new.tsv' && mv out direct
	exits $(($4 * 2)) "make -s check 'RUNS=$3'"
	sed 1d out | diff direct -
}

@test "report.mk gives the verdicts of avgruns and rundiff on the events" {
	needs make
	same_verdicts total 'hw_aes_[12]' 'hw_aes_[34]' 0
	same_verdicts self 'ring_aes_[12]' 'ring_aes_[34]' 0
	same_verdicts p50 'hw_aes_?' 'ring_aes_?' 1
	same_verdicts total 'hw_aes_?' 'ring_aes_?' 1
}
