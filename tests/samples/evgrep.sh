sample() { xousdec run1.bin | spanpair; }
