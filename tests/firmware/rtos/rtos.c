/*
 * A data logger on a small preemptive scheduler, for Cortex-M3 in Renode or on QEMU's mps2-an385.
 * SysTick and sleep() ask for a switch, and PendSV makes it. Each function counts its calls in
 * the row of the thread that runs it, and make.sh reads `calls` back from memory.
 */
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address)) /* NOLINT: it is hardware */
#define COUNTED __attribute__((noinline, noipa))

#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define SYSTICK_VALUE REGISTER(0xe000e018)
#define INTERRUPT_CONTROL REGISTER(0xe000ed04)
#define HANDLER_PRIORITIES REGISTER(0xe000ed20)

#ifndef PERIOD
#define PERIOD 499 /* of the tick */
#endif

enum { T_boot, T_sensor, T_storage, T_monitor, T_idle, T_interrupts, ROWS };
enum { N_scale, N_filter, N_checksum, N_store, N_sleep, N_systick, N_schedule, COUNTERS };
enum { STACK = 128, PENDSV = 1 << 28, WINDOW = 16 };

volatile uint32_t calls[ROWS][COUNTERS];

static struct thread {
	uint32_t *sp;
	volatile uint32_t wake;
	uint32_t stack[STACK] __attribute__((aligned(8)));
} threads[T_interrupts];

static volatile uint32_t current, ticks, samples[WINDOW], sink;

static COUNTED void
sleep(uint32_t length)
{
	calls[current][N_sleep]++;
	threads[current].wake = ticks + length;
	INTERRUPT_CONTROL = PENDSV;
	__asm__ volatile("dsb\n isb" ::: "memory");
}

static COUNTED uint32_t
scale(uint32_t raw)
{
	calls[current][N_scale]++;
	return raw * 33 / 10;
}

static COUNTED uint32_t
filter(void)
{
	uint32_t sum = 0;

	calls[current][N_filter]++;
	for (int i = 0; i < WINDOW; i++)
		sum += scale(samples[i]);
	return sum / WINDOW;
}

static inline uint32_t
crc_step(uint32_t crc)
{
	return crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
}

/* It outlasts a tick, so two threads are often inside it at once. */
static COUNTED uint32_t
checksum(uint32_t bits)
{
	uint32_t crc = samples[0];

	calls[current][N_checksum]++;
	while (bits-- > 0)
		crc = crc_step(crc);
	return crc;
}

static COUNTED uint32_t
store(uint32_t blocks)
{
	calls[current][N_store]++;
	return checksum(64 * blocks);
}

static void
sensor(void)
{
	for (uint32_t i = 0;; i++) {
		samples[i % WINDOW] = ticks;
		sink = filter();
		sleep(3);
	}
}

static void
storage(void)
{
	for (uint32_t i = 0;; i++) {
		sink = store(1 + i % 3);
		sleep(4);
	}
}

/* After a few rounds it ends the run, by semihosting. */
static void
monitor(void)
{
	for (int i = 0; i < 4; i++) {
		sink = checksum(100);
		sleep(6);
	}
	__asm__ volatile("cpsid i");
	SYSTICK_CONTROL = 0;
	INTERRUPT_CONTROL = 5 << 25; /* nothing stays pending */
	__asm__ volatile("movs r0, #0x18\n ldr r1, =0x20026\n bkpt 0xab\n 1: wfi\n b 1b\n .ltorg");
}

static void
idle(void)
{
	for (;;)
		__asm__ volatile("wfi");
}

static void
systick(void)
{
	calls[T_interrupts][N_systick]++;
	ticks++;
	INTERRUPT_CONTROL = PENDSV;
}

/* The threads that are awake take turns, and idle runs only when none is. */
static __attribute__((used)) COUNTED uint32_t *
schedule(uint32_t *sp)
{
	uint32_t next = current;

	calls[T_interrupts][N_schedule]++;
	threads[next].sp = sp;
	current = T_idle;
	for (int tries = T_sensor; tries < T_idle && current == T_idle; tries++) {
		next = next + 1 < T_idle ? next + 1 : T_sensor;
		if (threads[next].wake <= ticks)
			current = next;
	}
	return threads[current].sp;
}

static __attribute__((naked)) void
pendsv(void)
{
	__asm__("mrs r0, psp\n stmdb r0!, {r4-r11}\n bl schedule\n"
		"ldmia r0!, {r4-r11}\n msr psp, r0\n mvn lr, #2\n bx lr");
}

/* A new thread's stack is as if PendSV had interrupted its first instruction. */
static void
create(struct thread *t, void (*entry)(void))
{
	t->sp = t->stack + STACK - 16;
	t->sp[14] = (uint32_t)entry & ~1U;
	t->sp[15] = 1 << 24;
}

void reset(void);

void
reset(void)
{
	create(&threads[T_sensor], sensor);
	create(&threads[T_storage], storage);
	create(&threads[T_monitor], monitor);
	create(&threads[T_idle], idle);
	__asm__ volatile("msr psp, %0" : : "r"(threads[T_boot].stack + STACK));
	HANDLER_PRIORITIES = 0x80f00000; /* SysTick can interrupt PendSV */
	SYSTICK_RELOAD = PERIOD;
	SYSTICK_VALUE = 0;
	SYSTICK_CONTROL = 7;
	for (;;)
		__asm__ volatile("wfi");
}

extern char stack_top[];

static const struct {
	char *stack;
	void (*handlers[15])(void);
} vectors __attribute__((section(".vectors"), used)) = {stack_top, {reset, [13] = pendsv, systick}};
