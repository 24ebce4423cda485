/*
 * Firmware whose functions count their own calls, for Cortex-M and RISC-V. A
 * timer interrupts it throughout. make.sh builds it, traces it in Renode, and
 * reads `calls` back from memory.
 */
#include <stdint.h>

#ifdef SEMIHOSTING
#include "semihost.h"
#endif

#define REGISTER(address) (*(volatile uint32_t *)(address)) /* NOLINT: it is hardware */
#define COUNTED __attribute__((noinline, noipa))

#ifndef ROUNDS
#define ROUNDS 6
#endif
#ifndef PERIOD
#define PERIOD 1
#endif

/* make.sh takes the names of the counters from this line, in order. */
enum {
	N_main,
	N_frame,
	N_fib,
	N_even,
	N_odd,
	N_dispatch,
	N_scale,
	N_offset,
	N_checksum,
	N_clamp,
	N_drain,
	N_timer,
	N_tick,
	COUNTERS
};

volatile uint32_t calls[COUNTERS];
static volatile uint32_t sink, ticks;
static volatile uint8_t packet[12];

int main(void);

/* Direct recursion. The volatile store keeps the compiler from making a loop of it. */
static COUNTED uint32_t
fib(uint32_t n)
{
	uint32_t sum = n;

	calls[N_fib]++;
	if (n >= 2)
		sum = fib(n - 1) + fib(n - 2);
	sink = sum;
	return sum;
}

/* Mutual recursion, by tail calls when optimised. */
static COUNTED uint32_t odd(uint32_t n);

static COUNTED uint32_t
even(uint32_t n)
{
	calls[N_even]++;
	return n == 0 ? 1 : odd(n - 1);
}

static COUNTED uint32_t
odd(uint32_t n)
{
	calls[N_odd]++;
	return n == 0 ? 0 : even(n - 1);
}

static COUNTED uint32_t
scale(uint32_t x)
{
	calls[N_scale]++;
	return 3 * x;
}

static COUNTED uint32_t
offset(uint32_t x)
{
	calls[N_offset]++;
	return scale(x + 7);
}

/* A call through a pointer, which becomes a jump when optimised. */
static uint32_t (*const volatile filters[2])(uint32_t) = {scale, offset};

static COUNTED uint32_t
dispatch(uint32_t x)
{
	calls[N_dispatch]++;
	return filters[x % 2](x);
}

static COUNTED uint32_t
checksum(void)
{
	uint32_t sum = 0;

	calls[N_checksum]++;
	for (uint32_t i = 0; i < sizeof packet; i++) {
		sum = (sum << 1) ^ packet[i];
#ifdef SLOWER
		sink = sum;
#endif
	}
	return sum;
}

/*
 * Compilers seldom write these two, so they are in assembly, and their callers
 * count them. clamp has a conditional return, and on Arm a conditional call;
 * drain loops back to its first instruction.
 */
uint32_t clamp(uint32_t x, uint32_t (*otherwise)(uint32_t));
void drain(uint32_t n);

#define FUNCTION(name, body) \
	__asm__(".text\n.balign 2\n.global " name "\n.type " name ", %function\n" name ":\n" body \
		"\n.size " name ", . - " name)

#ifdef __riscv
FUNCTION(
    "clamp", "andi a2, a0, 3\n bnez a2, 1f\n ret\n1: andi a2, a0, 1\n beqz a2, 2f\n ret\n2: jr a1");
FUNCTION("drain", "addi a0, a0, -1\n bnez a0, drain\n ret");
#else
FUNCTION("clamp",
    "tst r0, #3\n it eq\n bxeq lr\n push {r4, lr}\n tst r0, #1\n it eq\n blxeq r1\n pop {r4, pc}");
FUNCTION("drain", "subs r0, #1\n bne drain\n bx lr");
#endif

static COUNTED void
frame(uint32_t number)
{
	calls[N_frame]++;
	sink = fib(3 + number % 3);
	sink = even(4 + number % 4);
	sink = dispatch(number);
	sink = checksum();
	for (uint32_t i = 0; i < 4; i++) {
		calls[N_clamp]++;
		sink = clamp(number + i, scale);
	}
	calls[N_drain]++;
	drain(5);
}

static COUNTED void
tick(void)
{
	calls[N_tick]++;
	ticks++;
}

#ifdef __riscv

enum { MTIMECMP = 0x2004000, MTIME = 0x200bff8 };

static inline __attribute__((always_inline)) void
rearm(void)
{
	REGISTER(MTIMECMP) = REGISTER(MTIME) + PERIOD;
}

static __attribute__((interrupt("machine"), aligned(4))) void
timer(void)
{
	calls[N_timer]++;
	tick();
	rearm();
}

static inline __attribute__((always_inline)) void
timer_start(void)
{
	rearm();
	REGISTER(MTIMECMP + 4) = 0;
	__asm__ volatile("csrw mtvec, %0\n csrs mie, %1\n csrsi mstatus, 8"
			 :
			 : "r"(timer), "r"(0x80));
}

static inline __attribute__((always_inline)) void
timer_stop(void)
{
	__asm__ volatile("csrw mie, zero");
}

FUNCTION("reset", "la sp, stack_top\n j main");

#else

#define SYSTICK 0xe000e010U

static void
timer(void)
{
	calls[N_timer]++;
	tick();
}

static inline __attribute__((always_inline)) void
timer_start(void)
{
	REGISTER(SYSTICK + 4) = PERIOD;
	REGISTER(SYSTICK + 8) = 0;
	REGISTER(SYSTICK) = 7;
}

static inline __attribute__((always_inline)) void
timer_stop(void)
{
	REGISTER(SYSTICK) = 0;
}

FUNCTION("reset", "b main");

extern char stack_top[];
void reset(void);

static const struct {
	char *stack;
	void (*handlers[15])(void);
} vectors __attribute__((section(".vectors"), used)) = {stack_top, {[0] = reset, [14] = timer}};

#endif

int
main(void)
{
	calls[N_main]++;
	timer_start();
	for (uint32_t i = 0; i < ROUNDS; i++)
		frame(i);
	timer_stop();
#ifdef SEMIHOSTING
	semihost_finish(calls, COUNTERS);
#endif
	for (;;)
		__asm__ volatile("wfi");
}
