# A trace in packets, as barectf writes, whose events are random bits in fields of random sizes.
# n: packets. order: le or be. part=metadata gives the metadata for the same seed and order.
function integer(size, align, is_signed) {
	return "integer { size = " size "; align = " align "; signed = " (is_signed + 0) "; }"
}

function put(bytes, value,    i, byte) {
	for (i = 0; i < bytes; i++) {
		byte[i] = value % 256
		value = int(value / 256)
	}
	for (i = 0; i < bytes; i++)
		printf "1:%d ", byte[order == "le" ? i : bytes - 1 - i]
}

# Each payload is aligned to 8 bits and fills whole bytes, and so does the 3-byte header.
function invent(id,    bits, i, size, align) {
	for (i = 0; i < 6; i++) {
		size = 1 + pick(64)
		align = 2 ^ pick(4)
		bits += (align - bits % align) % align + size
		fields[id] = fields[id] integer(size, align, pick(2)) " f" i "; "
	}
	fields[id] = fields[id] integer(8 - bits % 8, 1) " last; "
	bytes_of[id] = int(bits / 8) + 1
}

function metadata(    id) {
	print "/* CTF 1.8 */"
	print "typealias " integer(8, 8) " := u8; typealias " integer(32, 8) " := u32;"
	print "trace { major = 1; minor = 8; byte_order = " order ";"
	print "packet.header := struct { u32 magic; }; };"
	print "clock { name = c; freq = 1000000; };"
	print "stream { packet.context := struct { u32 packet_size; u32 content_size; };"
	print "event.header := struct { u8 id;"
	print "integer { size = 16; map = clock.c.value; } timestamp; }; };"
	for (id = 0; id < KINDS; id++)
		print "event { name = e" id "; id = " id "; fields := struct { " fields[id] "}; };"
}

function packet(    i, j, ids, content, padding) {
	content = 12
	for (i = 0; i < 10; i++)
		content += 3 + bytes_of[ids[i] = pick(KINDS)]
	padding = pick(9)
	put(4, 3254525889); put(4, 8 * (content + padding)); put(4, 8 * content)
	for (i = 0; i < 10; i++) {
		put(1, ids[i]); put(2, pick(65536))
		for (j = 0; j < bytes_of[ids[i]]; j++)
			put(1, pick(256))
	}
	put(padding, 65535)
	print ""
}

BEGIN {
	KINDS = 40
	for (id = 0; id < KINDS; id++)
		invent(id)
	if (part == "metadata")
		metadata()
	else
		while (n-- > 0)
			packet()
}
