/* Lets firmware under QEMU's -semihosting print its counters, and exit. */
#include <stdint.h>

enum { SYS_WRITEC = 0x03, SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026 };

static inline __attribute__((always_inline)) void
semihost(uintptr_t operation, uintptr_t argument)
{
#ifdef __riscv
	register uintptr_t first __asm__("a0") = operation, second __asm__("a1") = argument;

	__asm__ volatile(".balign 16\n .option push\n .option norvc\n"
			 "slli zero, zero, 31\n ebreak\n srai zero, zero, 7\n .option pop"
			 : "+r"(first)
			 : "r"(second)
			 : "memory");
#else
	register uintptr_t first __asm__("r0") = operation, second __asm__("r1") = argument;

	__asm__ volatile("bkpt 0xab" : "+r"(first) : "r"(second) : "memory");
#endif
}

static inline __attribute__((always_inline)) void
semihost_put(char c)
{
	semihost(SYS_WRITEC, (uintptr_t)&c);
}

/* Prints each counter in octal on a line of its own. It makes no call, so no counter changes. */
static inline __attribute__((always_inline)) void
semihost_finish(const volatile uint32_t *counters, int count)
{
	static const uintptr_t exit_block[] = {APPLICATION_EXIT, 0}; /* for 64-bit CPUs */

#ifndef __riscv
	__asm__ volatile("cpsid i" ::: "memory");
#endif
	for (int i = 0; i < count; i++) {
		uint32_t counter = counters[i];
		int shift = 0;

		while (counter >> shift > 7)
			shift += 3;
		for (; shift >= 0; shift -= 3)
			semihost_put((char)('0' + (counter >> shift & 7)));
		semihost_put('\n');
	}
	semihost(SYS_EXIT, sizeof(uintptr_t) == 8 ? (uintptr_t)exit_block : APPLICATION_EXIT);
}
