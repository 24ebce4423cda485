# Deep stacks and spans of one extent, from the folder that SHARED names.
# shellcheck disable=SC2016,SC2154
load ../helpers/common

wrong=$SHARED/cases/wrong

@test "recursion 500 deep has one root" {
	retracedec "$wrong/deep/trace.bin" | symjoin "$wrong/deep/fw.elf" | pccalls | spanpair | flameplot -F >folded
	gives 'awk -F "[; ]" "{ sum[\$1] += \$NF } END { for (root in sum) print root, sum[root] }" folded' 'reset 9024'
	has folded ';...;'
}

@test "a parent is exported before a child of the same extent" {
	gives 'spanpair "$wrong/same-extent/in.ev" | evjson | grep -oE "outer|inner"' outer inner
}
