options='-M "$data/zephyr/metadata"' cut=warns

sample() { cat zephyr/channel0_0; }

seeds() {
	seed head -c 400 zephyr/channel0_0
	seed head -c 16 /dev/zero
}

remake() { gen ctf n=12 seed=1 >zephyr/channel0_0; }
