# The table of attrs: the manual agrees with it, and a user's field never acts as one of them.
# shellcheck disable=SC2016,SC2154
load helpers/common

listed() {
	awk '/^\.S[sh]/ { on = $2 == "Attrs" }
	!on { next }
	/^\.Bl/ { role = role == "" ? "acted" : "informs" }
	/^\.It/ { n = split($0, word, " ") }
	/^\[/ { gsub(/\[|\]|,/, ""); for (i = 3; i <= n; i += 2) print word[i], role, $0 }' \
		"$root/man/profpipe-events.5" | sort
}

# written NAME ROLE: the attr that a user's field of that name should be.
written() { if [ "$2" = acted ]; then echo "$1_"; else echo "$1"; fi; }

# later EVENTS: what later stages make of them, less the attrs that they only pass on.
later() {
	spanpair "$1" >spans
	cut -f 1-12 spans
	aggr -c count,total,self,max spans
	spanplot spans
	evjson spans | sed 's/"args":{[^}]*}//'
}

# ctf FIELDS: a start, a mark and a stop, each with a byte of 7 in those fields.
ctf() {
	cat >metadata <<-END
		typealias integer { size = 8; } := u8;
		trace { byte_order = le; };
		stream { event.header := struct { u8 timestamp; u8 id; }; };
		event { name = isr_enter; id = 1; fields := struct { $1 }; };
		event { name = note; id = 2; fields := struct { $1 }; };
		event { name = isr_exit; id = 3; fields := struct { $1 }; };
	END
	bytes 1:10 1:1 1:7 1:20 1:2 1:7 1:30 1:3 1:7 >stream
	ctfdec stream
}

@test "profpipe-events(5) lists each attr with its role and its writers" {
	agree 'attrtable | sort' listed
}

@test "every attr that the code looks up is one that is acted on" {
	# index only chooses a hint. file and line are looked up on rows with an address, and no row
	# has both that and a user's fields. id, prio and lowfirst only tell taskjobs whose row it is.
	# spanplot reads job only as a label, in the module job. pcstack reads guess only on the
	# sched marks of an instruction trace, which have no user's fields.
	find "$root/lib" "$root/cmd" -name '*.[ch]' -exec cat {} + |
		grep -oE '(ev_attr|ev_flag|attr_find|attr_match)\([^,]*, ATTR_[A-Z_]+' | sed 's/.*ATTR_//' |
		tr '[:upper:]' '[:lower:]' | sort -u >looked_up
	gives 'attrtable | awk "\$2 == \"informs\" { print \$1 }" | grep -Fxf - looked_up' \
		file guess id index job line lowfirst prio
}

@test "a decoder's sample has only attrs that the table gives to that decoder" {
	attrtable >table
	for p in $decoders; do
		[ "$p" != ctfdec ] || continue # its attrs are the user's fields
		prepare "$p"
		exits 0 "$piped <good"
		cut -sf 13 out | tr ';' '\n' | sed -n 's/=.*//p' | sort -u >names
		while read -r name; do
			grep -q "^$name .* $p" table || fail "$p writes $name"
		done <names
	done
}

@test "no field of xousdec -x acts as one of ours" {
	bytes 4:0x700 4:1 4:0x1000700 4:2 >in
	xousdec -x stop=24,mine=15:8 in >plain
	later plain >expected
	attrtable >table
	while read -r name role _; do
		exits 0 "xousdec -x stop=24,$name=15:8 in | tee events"
		if [ "$role" = acted ]; then has err "written as ${name}_:"; else [ ! -s err ]; fi
		gives 'cut -f 13 events | uniq' "$(written "$name" "$role")=7"
		agree 'later events' 'cat expected'
	done <table
}

@test "no CTF field acts as one of ours" {
	ctf 'u8 mine;' >plain
	later plain >expected
	attrtable >table
	while read -r name role _; do
		ctf "u8 _$name;" >events
		gives 'grep mark events | cut -f 13' "$(written "$name" "$role")=7"
		agree 'later events' 'cat expected'
	done <table
}

@test "a field of an inner CTF struct is renamed only if its whole name is ours" {
	gives 'ctf "struct { u8 self; } open;" | grep note | cut -f 13' open_self_=7
	gives 'ctf "struct { u8 off; } src;" | grep note | cut -f 13' src_off=7
}
