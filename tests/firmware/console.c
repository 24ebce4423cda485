/* The least that a program needs to print under QEMU's mps2-an385. A test supplies app(). */
#include <stdarg.h>

#include "semihost.h"

void app(void);

static void
put_number(unsigned long n)
{
	if (n > 9)
		put_number(n / 10);
	semihost_put((char)('0' + n % 10));
}

/* Knows %s and %lu. */
void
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

void
run(uint32_t instructions)
{
	__asm__ volatile("1: subs %0, #2\n bne 1b" : "+l"(instructions) : : "cc");
}

void
reset(void)
{
	app();
	semihost(SYS_EXIT, APPLICATION_EXIT);
}

extern char stack_top[];
__attribute__((section(".vectors"))) void *const vectors[] = {stack_top, reset};
