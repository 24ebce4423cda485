# Traces of firmware with handlers, shared epilogues and resets, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

calls() { (cd "$SHARED/cases/wrong/$1" && retracedec trace.bin | symjoin fw.elf | pccalls | spanpair); }

@test "a handler's total includes its tail call" {
	gives 'calls handler-tail | aggr -k name -c count,total,max | grep tick_isr' 'tick_isr insns 199 1194 6'
	gives 'calls handler-tail | cut -f 11,12 | grep ^inc_tick | grep -c ";tick_isr$"' 199
}

@test "-msave-restore's epilogue is part of its function" {
	gives 'calls save-restore | aggr -k name -c count,total | grep -e ^mid -e ^top | sort' 'mid insns 20 600' 'top insns 10 880'
}

@test "two resets in mid-trace" {
	gives 'calls reset | aggr -k name -c count,total,max | grep ^app' 'app insns 3 64 26'
	gives 'calls reset | cut -f 11,13 | grep -c "^app.unfinished"' 2
	exits 0 'calls reset | cut -f 12' && lacks out ';reset'
}
