/* Start-up code and drivers for QEMU's mps2-an385, a Cortex-M3. */
#include "board.h"

#include <stdarg.h>

#define SYSTICK ((volatile unsigned long *)0xe000e010)
#define UART ((volatile unsigned long *)0x40004000)

enum { SYSTICK_CONTROL, SYSTICK_RELOAD, SYSTICK_VALUE, SYSTICK_MAX = 0xffffff };
enum { UART_DATA, UART_STATE, UART_CONTROL, UART_DIVIDER = 4 };

static volatile char radio;
static unsigned noise;

unsigned long
cycles(void)
{
	return SYSTICK_MAX - SYSTICK[SYSTICK_VALUE];
}

static void
put_char(char c)
{
	while (UART[UART_STATE] & 1)
		continue;
	UART[UART_DATA] = (unsigned char)c;
}

static void
put_number(unsigned long n)
{
	if (n > 9)
		put_number(n / 10);
	put_char((char)('0' + n % 10));
}

void
printf(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	for (; *format != '\0'; format++) {
		if (*format != '%') {
			put_char(*format);
		} else if (*++format == 's') {
			for (const char *s = va_arg(args, const char *); *s != '\0'; s++)
				put_char(*s);
		} else {
			put_number(va_arg(args, unsigned long));
			format++;
		}
	}
	va_end(args);
}

size_t
strlen(const char *text)
{
	size_t length = 0;

	while (text[length] != '\0')
		length++;
	return length;
}

unsigned
adc_read(void)
{
	noise = noise * 69069 + 1;
	return noise >> 20;
}

void
radio_put(char byte)
{
	radio = byte;
}

/* QEMU loads the data and clears the rest of RAM, so this does not. */
void
reset(void)
{
	UART[UART_DIVIDER] = 217; /* 115,200 baud */
	UART[UART_CONTROL] = 1;
	SYSTICK[SYSTICK_RELOAD] = SYSTICK_MAX;
	SYSTICK[SYSTICK_VALUE] = 0;
	SYSTICK[SYSTICK_CONTROL] = 5; /* at the CPU's clock, with no interrupt */
	main();
	/* Semihosting's exit call, which ends QEMU. */
	__asm__ volatile("movs r0, #0x18\n ldr r1, =0x20026\n bkpt 0xab" : : : "r0", "r1");
}

extern char stack_top[];
__attribute__((section(".vectors"))) void *const vectors[] = {stack_top, reset};
