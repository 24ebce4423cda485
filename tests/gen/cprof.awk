# A MINIX call profile: `processes` processes with n call paths each.
function process(name,    i, parent, path, depth, seen) {
	printf "z8:%s 4:%d\n", name, n
	depth[0] = 1
	print "4:0 z256:" (path[0] = "main"), "4:1 8:0"
	for (i = 1; i < n; i++) {
		do {
			parent = skewed(i)
			path[i] = path[parent] "\\x20" verbs[1 + pick(nverbs)] "_" nouns[1 + pick(nnouns)]
		} while (depth[parent] == 8 || path[i] in seen)
		seen[path[i]]
		depth[i] = depth[parent] + 1
		printf "4:0 z256:%s 4:%d 8:%.0f\n", path[i], 1 + skewed(9000), 100000 + skewed(900000000)
	}
}

BEGIN {
	nverbs = split("do get put rw alloc free find lock", verbs, " ")
	nnouns = split("block inode zone page slot msg Dir vnode", nouns, " ")
	nnames = split("vfs kernel mfs pm", names, " ")
	print "s:call\\n256\\x208\\n"
	for (p = 1; p <= processes; p++)
		process(p <= nnames ? names[p] : "drv" p)
}
