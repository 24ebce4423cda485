/* SSE2 where the compiler has it, and plain C elsewhere or with -DPORTABLE. */
#include "io/tabscan.h"

#if defined(__SSE2__) && defined(__GNUC__) && !defined(PORTABLE)

#include <emmintrin.h>

static inline __m128i
load(const char *p)
{
	return _mm_loadu_si128((const __m128i *)(const void *)p);
}

static inline __m128i
equal(__m128i bytes, char c)
{
	return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

static inline uint32_t
bits(__m128i low, __m128i high)
{
	return (uint32_t)_mm_movemask_epi8(low) | (uint32_t)_mm_movemask_epi8(high) << 16;
}

static inline __m128i
special(__m128i bytes)
{
	__m128i control = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(0x1f)), bytes);

	return _mm_or_si128(control, _mm_or_si128(equal(bytes, '\\'), equal(bytes, 0x7f)));
}

void
tabscan_row(const char *p, struct tabscan *found)
{
	size_t n = 0;

	for (uint32_t base = 0;; base += 32) {
		__m128i low = load(p + base), high = load(p + base + 16);
		uint32_t tabs = bits(equal(low, '\t'), equal(high, '\t'));
		uint32_t stops = bits(special(low), special(high)) & ~tabs;

		for (tabs &= stops ^ (stops - 1); tabs != 0 && n < TABSCAN_MAXTABS;
		     tabs &= tabs - 1)
			found->tabs[n++] = base + (uint32_t)__builtin_ctz(tabs);
		if (stops != 0) {
			found->length = base + (uint32_t)__builtin_ctz(stops);
			found->ntabs = n;
			return;
		}
	}
}

#else

void
tabscan_row(const char *p, struct tabscan *found)
{
	uint32_t i = 0;
	size_t n = 0;

	for (; p[i] == '\t' || (!ascii_iscontrol(p[i]) && p[i] != '\\'); i++)
		if (p[i] == '\t' && n < TABSCAN_MAXTABS)
			found->tabs[n++] = i;
	found->length = i;
	found->ntabs = n;
}

#endif
