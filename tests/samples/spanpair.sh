sample() { xousdec run1.bin; }
