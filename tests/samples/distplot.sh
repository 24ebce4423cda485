takes=values writes=document

sample() { xousdec run1.bin | spanpair; }
