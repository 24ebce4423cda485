/*
 * Runs the lines of C in logdec(1), which a test puts in prof.h, on QEMU's mps2-an385.
 * Each of 10 frames holds a filter of 2,500,000 instructions and a send of 500,000.
 */
#include <stdarg.h>

#include "semihost.h"

static void
put_number(unsigned long n)
{
	if (n > 9)
		put_number(n / 10);
	semihost_put((char)('0' + n % 10));
}

/* Knows %s and %lu. */
static void
printf(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	for (; *format != '\0'; format++) {
		if (*format != '%') {
			semihost_put(*format);
		} else if (*++format == 's') {
			for (const char *s = va_arg(args, const char *); *s != '\0'; s++)
				semihost_put(*s);
		} else {
			put_number(va_arg(args, unsigned long));
			format++;
		}
	}
	va_end(args);
}

#include "prof.h"

static void
run(uint32_t instructions)
{
	__asm__ volatile("1: subs %0, #2\n bne 1b" : "+l"(instructions) : : "cc");
}

void
reset(void)
{
	prof_init();
	for (int i = 0; i < 10; i++) {
		START("frame");
		START("filter");
		run(2500000);
		STOP("filter");
		START("send");
		run(500000);
		STOP("send");
		STOP("frame");
	}
	semihost(SYS_EXIT, APPLICATION_EXIT);
}

extern char stack_top[];
__attribute__((section(".vectors"))) void *const vectors[] = {stack_top, reset};
