/* A data logger that is too slow, for profpipe-tutorial(7). */
#include "board.h"

#define START(name) printf("%lu START %s\n", cycles(), name)
#define STOP(name) printf("%lu STOP %s\n", cycles(), name)

enum { FRAMES = 10, SAMPLES = 24, TAPS = 8 };

/* Smooths the samples, and writes each as three hex digits. */
static void
encode(const unsigned *samples, char *text)
{
	for (int i = 0; i < SAMPLES; i++) {
		unsigned sum = 0;

		for (int tap = 0; tap < TAPS; tap++)
			sum += samples[i + tap];
		for (int shift = 8; shift >= 0; shift -= 4)
			*text++ = "0123456789abcdef"[sum / TAPS >> shift & 15];
	}
	*text = '\0';
}

static void
send(const char *text)
{
	for (size_t i = 0; i < strlen(text); i++)
		radio_put(text[i]);
}

int
main(void)
{
	unsigned samples[SAMPLES + TAPS - 1];
	char text[3 * SAMPLES + 1];

	for (int frame = 0; frame < FRAMES; frame++) {
		START("sample");
		for (int i = 0; i < SAMPLES + TAPS - 1; i++)
			samples[i] = adc_read();
		STOP("sample");

		START("encode");
		encode(samples, text);
		STOP("encode");

		START("send");
		send(text);
		STOP("send");
	}
	return 0;
}
