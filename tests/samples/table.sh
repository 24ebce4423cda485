seeds() {
	xousdec run1.bin | spanpair | seed aggr
	xousdec run?.bin | spanpair | seed avgruns
	seed gen spans n=3 groups=2
}
