/* What logger.c needs from a board and a C library. */
#include <stddef.h>

/* Counts up at 25 MHz, and wraps at 24 bits. */
unsigned long cycles(void);

/* Writes to the UART. Knows only %s and %lu. */
void printf(const char *format, ...);

size_t strlen(const char *text);

/* These two stand in for devices that QEMU lacks. A reading has 12 bits. */
unsigned adc_read(void);
void radio_put(char byte);

int main(void);
