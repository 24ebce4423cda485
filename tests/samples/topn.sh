takes=values

sample() { xousdec run1.bin | spanpair; }
