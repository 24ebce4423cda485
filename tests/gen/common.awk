# Park and Miller's generator, whose products fit a double.
function chance() {
	if (!state) {
		state = seed * 48271 % 2147483647 + 12345
		chance()
	}
	state = state * 16807 % 2147483647
	return state / 2147483647
}

function pick(n) { return int(chance() * n) }

# From 0 to n - 1, the low numbers far more often, as hot functions are.
function skewed(n,    x) { x = chance(); return int(x * x * x * n) }

# Normal, with mean 0 and deviation 1.
function gauss() { return sqrt(-2 * log(chance())) * cos(6.283185307179586 * chance()) }

# Some awks have no %x or %d beyond 31 bits.
function hex8(n) { return sprintf("%04X%04X", int(n / 65536), n % 65536) }
