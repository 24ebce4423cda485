#define _XOPEN_SOURCE 700 /* NOLINT: POSIX has strptime under this name */

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "decode/vcd/csvtime.h"
#include "base/num.h"
#include "decode/log/logdate.h"

#define BILLION INT64_C(1000000000)
#define MAX_SECONDS INT64_C(4000000000)

enum { MAXCELL = 64 };

/* Takes seconds with any number of places. They are read as integers: a double has too few bits. */
static bool
take_seconds(char **p, int64_t *ns)
{
	char tenths[] = "0000000000"; /* of a ns */
	size_t places;

	if (!ascii_isdigit(**p) || (*ns = strtoll(*p, p, 10)) > MAX_SECONDS)
		return false;
	*ns *= BILLION;
	if (**p != '.' && **p != ',')
		return true;
	**p = '.';
	places = strspn(++*p, "0123456789");
	memcpy(tenths, *p, MIN(places, sizeof tenths - 1));
	*ns += (strtoll(tenths, NULL, 10) + 5) / 10;
	*p += places;
	return true;
}

static bool
parse_seconds(char *text, int64_t *ns)
{
	char *p = text;
	double seconds;

	if (!take_seconds(&p, ns))
		return false;
	if (ascii_lower(*p) != 'e')
		return *p == '\0';
	seconds = strtod(text, &p);
	if (*p != '\0' || seconds > (double)MAX_SECONDS)
		return false;
	*ns = llround(seconds * (double)BILLION);
	return true;
}

/* Such as 2026-01-30T14:06:09.197352115+00:00. */
static bool
parse_date(const char *text, int64_t *ns)
{
	struct tm date = {0}, zone = {0};
	char *p = strptime(text, "%Y-%m-%d", &date);
	struct logdate day;
	int64_t minutes;
	int east;

	if (p == NULL || date.tm_year < 70 || date.tm_year > 199 ||
	    (ascii_lower(*p) != 't' && *p != ' '))
		return false;
	p = strptime(p + 1, "%H:%M:", &date);
	if (p == NULL || !take_seconds(&p, ns) || *ns > 61 * BILLION)
		return false;
	east = (*p == '+') - (*p == '-');
	if (east != 0)
		p = strptime(p + 1, strchr(p, ':') != NULL ? "%H:%M" : "%H%M", &zone);
	else
		p += ascii_lower(*p) == 'z';
	day = (struct logdate){.month = date.tm_mon + 1, .day = date.tm_mday};
	minutes = ((int64_t)logdate_day(&day, 1900 + date.tm_year) * 24 + date.tm_hour) * 60 +
	    date.tm_min;
	minutes -= (int64_t)east * (zone.tm_hour * 60 + zone.tm_min);
	*ns += minutes * 60 * BILLION;
	return p != NULL && *p == '\0';
}

bool
csvtime_parse(struct str cell, struct csvtime *time)
{
	char text[MAXCELL + 1];
	bool minus = str_skip(&cell, STR("-"));

	if (cell.n > MAXCELL || str_has(cell, '\0'))
		return false;
	*str_put(text, cell) = '\0';
	time->is_date = !minus && cell.n > 4 && text[4] == '-' && ascii_isdigit(text[3]);
	if (time->is_date)
		return parse_date(text, &time->ns);
	if (!parse_seconds(text, &time->ns))
		return false;
	if (minus)
		time->ns = -time->ns;
	return true;
}
