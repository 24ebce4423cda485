cut=warns

sample() { cat fw.swo; }

seeds() {
	seed head -c 400 fw.swo
	seed gen itm n=3 id=1 seed=1
	seed gen itm n=2 id=1 syncs=1 untimed=1 seed=1
}

remake() { gen itm n=40 stall=27 seed=1 >fw.swo; }
