# n spans, one after another, in `groups` groups; about 75 bytes a row.
#   tracks=T   spread over T tracks
#   outlier=I  span I takes 300 times the longest of the others
BEGIN {
	for (i = 1; i <= n; i++) {
		g = i <= groups ? i - 1 : skewed(groups)
		value = i == outlier ? 30000000 : 200 + skewed(99800)
		printf "%.0f\tspan\t%d\t%d\t1\tns\t-\t1\t%s\tproc%d\tsrc/block%d\tmain\tline=%d\n", time, value,
		    value, tracks ? i % tracks : "-", g % 20, g, 100 + g % 900
		time += value + 50
	}
}
