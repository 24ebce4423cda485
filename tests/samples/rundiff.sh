options=good reads=operand

sample() { xousdec run1.bin | spanpair | aggr; }
