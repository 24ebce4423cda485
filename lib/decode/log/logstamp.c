#include "decode/log/logstamp.h"

#define ZEPHYR "[%<%D%_%T{Z|}] <%a> "
#define ARDUINO "[%_%T][%L][%* "

/*
 * The first row that fits wins. In a pattern, {a|b|} is the first of its choices that fits, and:
 *
 *	%T  the time, as any number       %9  digits          %L  a level's letter
 *	%F  the time, with 3 decimals     %a  small letters   %*  all through a ]
 *	%K  the time, as %5u.%06u         %_  any spaces      %$  the end of the line
 *	%H  the time, as HH:MM:SS[.F]     %:  nothing, if a tag and its colon come next
 *	%R  the time, as Renode's UART    %G  any fields of a CPU, thread or priority
 *	%D  any date    %N  any count of days    %Z  any zone    %Y  any year after the time
 *	%/  nothing, if a date with slashes comes next
 *	%<  nothing, if a < comes later; so that a Linux log's time is not parsed twice
 */
static const struct logshape shapes[] = {
    {"zephyr", LOGSTAMP_UPTIME, 0, ZEPHYR, ZEPHYR},
    {"kernel", LOGSTAMP_UPTIME, 0, "[%_%F]%G", "[%K]%G"},
    {"kernel", LOGSTAMP_UPTIME, 0, "[%/%D%H]%G", NULL},
    {"esp-idf", LOGSTAMP_SYSTEM, LOGSTAMP_MILLIS | LOGSTAMP_TIGHTMODULE, "%L (%D%T) ",
	"%L (%D%T) %:"},
    {"arduino", LOGSTAMP_UPTIME, LOGSTAMP_MILLIS, ARDUINO, ARDUINO},
    {"renode", LOGSTAMP_UPTIME, 0, "{%H |}[INFO] %R", NULL},
    {"defmt", LOGSTAMP_UPTIME, LOGSTAMP_LOCATED, "%N%T {[|}{TRACE|DEBUG|INFO|WARN|ERROR}{ ]|]|} %_",
	NULL},
    {"grabserial", LOGSTAMP_STOPWATCH, 0, "[%T %9.%9] ", NULL},
    {"host", LOGSTAMP_HOSTDAY, 0, "[%H][{VV|C|%L}][%*{:|[%*:}{ |}", NULL}, /* ESPHome */
    {"host", LOGSTAMP_HOSTDAY, 0, "[%D%H%Z%Y]{ |}", NULL},
    {"host", LOGSTAMP_HOSTDAY, 0, "%D%H%Z%Y{ ->| >| #|:|}{ |%$}", NULL},
};

static const struct logshape custom = {"log", LOGSTAMP_UPTIME, 0, NULL, NULL};

/* A line as a pattern goes through it. */
struct scan {
	struct str rest;
	struct logstamp stamp;
	uint64_t days;
	struct map *uarts;
	bool wraps_line; /* the text is a line of the board's, which may have a stamp of its own */
};

/* Takes the bytes from low to high, and returns their count. */
static size_t
take_run(struct str *s, char low, char high)
{
	size_t n = 0;

	while (n < s->n && s->p[n] >= low && s->p[n] <= high)
		n++;
	*s = str_from(*s, n);
	return n;
}

/* Takes n bytes, and returns the number that the last `digits` of them make. */
static int
take_field(struct str *s, size_t n, size_t digits)
{
	uint64_t value = 0;

	num_parse((struct str){s->p + n - digits, digits}, &value);
	*s = str_from(*s, n);
	return (int)value;
}

static bool
has_decimals(struct str s, size_t least_width, size_t least, size_t most)
{
	size_t width = take_run(&s, ' ', ' '), places;

	width += take_run(&s, '0', '9');
	places = str_skip(&s, STR(".")) ? take_run(&s, '0', '9') : 0;
	return width >= least_width && places >= least && places <= most;
}

/* [T12] or [C0] from Linux; [CPU0], [ 3] or [  INFO] from NuttX. */
static bool
take_tag(struct str *s)
{
	static const char *const priorities[] = {
	    "EMERG", "ALERT", "CRIT", "ERROR", "WARN", "NOTICE", "INFO", "DEBUG"};
	struct str rest = *s;
	bool known = false;

	if (!str_skip(&rest, STR("[")))
		return false;
	take_run(&rest, ' ', ' ');
	for (size_t i = 0; i < COUNT(priorities) && !known; i++)
		known = str_skip(&rest, str_of(priorities[i]));
	if (!known && !str_skip(&rest, STR("CPU")) && !str_skip(&rest, STR("C")))
		str_skip(&rest, STR("T"));
	if ((!known && take_run(&rest, '0', '9') == 0) || !str_skip(&rest, STR("]")))
		return false;
	*s = rest;
	return true;
}

static void
take_zone(struct str *s, int64_t *zone)
{
	int64_t sign = str_begins(*s, STR("-")) ? -1 : 1, minutes;
	bool colon;

	if (str_skip(s, STR("Z")) || (sign > 0 && !str_begins(*s, STR("+"))))
		return;
	colon = logdate_fits(str_from(*s, 1), "99:99");
	if (!colon && !logdate_fits(str_from(*s, 1), "9999"))
		return;
	minutes = INT64_C(60) * take_field(s, 3, 2);
	minutes += take_field(s, colon ? 3 : 2, 2);
	*zone = sign * minutes * 60 * (int64_t)LOG_SECOND;
}

/* Takes a figure such as 0.21ms, and sets `unit` to the ns in one of its unit. */
static bool
take_virtual(struct str *s, int end, uint64_t *ns, uint64_t *unit)
{
	struct str text = str_trim(str_cut(s, end));
	struct logfigure figure;

	if (!logfigure_parse(text, &figure) || figure.in_ticks || figure.overflows)
		return false;
	*ns = figure.n;
	*unit = 1; /* Renode takes the largest that leaves a whole part. */
	while (*unit < LOG_SECOND && *unit * 1000 <= *ns)
		*unit *= 1000;
	return true;
}

/* uart0: [host: 0.4s (+21.3ms)|virt: 1.5s (+0.21ms)]. Each figure has only two decimals. */
static bool
take_renode(struct scan *scan)
{
	struct str *s = &scan->rest, uart = str_word(s);
	uint64_t time, step, time_unit, step_unit, *last;

	if (!str_skip(s, STR(" [host:")) || !str_seeknocase(s, "|virt:") ||
	    !take_virtual(s, '(', &time, &time_unit) || !str_skip(s, STR("+")) ||
	    !take_virtual(s, ')', &step, &step_unit) || !str_skip(s, STR("]")) ||
	    (last = map_get(scan->uarts, uart)) == NULL)
		return false;
	str_skip(s, STR(" "));
	/* A sum that is further out than rounding explains shows that lines are missing. */
	if (step_unit < time_unit && num_add(last, step) &&
	    MAX(*last, time) - MIN(*last, time) <= time_unit / 10)
		time = *last;
	*last = time;
	scan->stamp.time = (struct logfigure){.n = time};
	return scan->wraps_line = true;
}

static bool
take_directive(struct scan *scan, char letter)
{
	struct str *s = &scan->rest, ahead = *s;
	struct logfigure *time = &scan->stamp.time;
	struct logdate *date = &scan->stamp.date;

	switch (letter) {
	case 'T': return logfigure_take(s, time);
	case 'F': return has_decimals(*s, 1, 3, SIZE_MAX) && logfigure_take(s, time);
	case 'K':
		take_run(s, ' ', ' ');
		return has_decimals(ahead, 5, 6, 6) && logfigure_take(s, time);
	case 'H': return logdate_fits(*s, "99:99:99") && logfigure_take(s, time);
	case 'R': return take_renode(scan);
	case '9': return take_run(s, '0', '9') > 0;
	case 'a': return take_run(s, 'a', 'z') > 0;
	case '$': return s->n == 0;
	case '/': return logdate_fits(*s, "99/");
	case '<': return str_has(*s, '<');
	case '*': return str_cut(s, ']').n < ahead.n;
	case ':': return str_has(str_word(&ahead), ':');
	case 'L':
		*s = str_from(*s, s->n > 0);
		return ahead.n > 0 && str_has(STR("EWIDV"), ahead.p[0]);
	case '_': take_run(s, ' ', ' '); break;
	case 'D': logdate_take(s, date); break;
	case 'Z': take_zone(s, &scan->stamp.zone); break;
	case 'G':
		do
			str_skip(s, STR(" "));
		while (take_tag(s));
		break;
	case 'N':
		if (take_run(&ahead, '0', '9') > 0 &&
		    (logdate_fits(ahead, ":99:99:99.") || logdate_fits(ahead, ":99:99:99 ")))
			return num_parse(str_cut(s, ':'), &scan->days);
		break;
	case 'Y':
		/* Other sets of four digits belong to the text. */
		if (logdate_fits(*s, date->has_weekday && date->day != 0 ? " 9999" : " 9999]"))
			date->year = take_field(s, 5, 4);
		break;
	}
	return true;
}

/* Takes what fits the pattern up to its next brace or bar, and returns that place; or NULL. */
static const char *
take_plain(struct scan *scan, const char *p)
{
	for (;; p++) {
		if (*p == '%') {
			if (!take_directive(scan, *++p))
				return NULL;
		} else if (*p == '\0' || *p == '{' || *p == '|' || *p == '}') {
			return p;
		} else if (scan->rest.n > 0 && scan->rest.p[0] == *p) {
			scan->rest = str_from(scan->rest, 1);
		} else {
			return NULL;
		}
	}
}

static bool
take_pattern(struct scan *scan, const char *p)
{
	while ((p = take_plain(scan, p)) != NULL && *p == '{') {
		struct str before = scan->rest;

		while (take_plain(scan, p + 1) == NULL) {
			scan->rest = before;
			p += 1 + strcspn(p + 1, "|}");
			if (*p == '}')
				return false;
		}
		p = strchr(p, '}') + 1;
	}
	return p != NULL;
}

/* probe-rs ends a line with (app src/main.rs:21). */
static struct str
without_location(struct str text)
{
	struct str rest = str_trim(text), location = str_afterlast(rest, '('), place = location;
	uint64_t line;

	str_word(&place);
	if (location.n == rest.n || !str_skip(&place, STR(" ")) || str_has(place, ' ') ||
	    !str_dropsuffix(&place, STR(")")) || !str_has(place, ':') ||
	    !num_parse(str_afterlast(place, ':'), &line))
		return text;
	rest.n -= location.n;
	return str_dropsuffix(&rest, STR(" (")) ? rest : text;
}

/* Makes a stamp of what a pattern took. */
static bool
finish(struct scan *scan, const struct logshape *shape)
{
	struct logstamp *stamp = &scan->stamp;
	struct logfigure *time = &stamp->time;
	int year = stamp->date.year;

	if (year != 0 && (year < LOGDATE_FIRSTYEAR || year > LOGDATE_LASTYEAR))
		return false;
	stamp->shape = shape;
	stamp->of_day = stamp->date.day != 0 || shape->clock == LOGSTAMP_HOSTDAY ||
	    (shape->clock == LOGSTAMP_SYSTEM && !time->in_ticks);
	if (time->in_ticks && (shape->traits & LOGSTAMP_MILLIS)) {
		time->in_ticks = false;
		time->overflows |= !num_scale(time->n, LOG_MS, 1, &time->n);
	}
	if (scan->days > 0)
		time->overflows |= !num_scale(scan->days, LOG_DAY, 1, &scan->days) ||
		    !num_add(&time->n, scan->days);
	if (shape->traits & LOGSTAMP_LOCATED)
		scan->rest = without_location(scan->rest);
	return !stamp->of_day ||
	    (!time->in_ticks && time->n <= LOG_DAY + LOG_SECOND && stamp->zone < (int64_t)LOG_DAY);
}

enum place { LINE_START, TEXT_START, ELSEWHERE };

/* Takes a stamp that s begins with. */
static bool
take_stamp(struct str s, enum place place, struct map *uarts, struct logstamps *found)
{
	take_run(&s, ' ', ' ');
	for (size_t i = 0; i < COUNT(shapes) && s.n > 0; i++) {
		const struct logshape *shape = &shapes[i];
		const char *pattern = place == ELSEWHERE ? shape->full_form : shape->pattern;
		bool is_host = logstamp_ishost(shape);
		struct scan scan = {.rest = s, .uarts = uarts};

		if (pattern == NULL || (is_host && place != LINE_START) ||
		    !take_pattern(&scan, pattern) || !finish(&scan, shape))
			continue;
		*(is_host ? &found->host : &found->board) = scan.stamp;
		found->text = scan.rest;
		found->wrapped = is_host || scan.wraps_line;
		return true;
	}
	return false;
}

void
logstamp_find(struct str line, struct map *uarts, struct logstamps *found)
{
	*found = (struct logstamps){.text = line, .wrapped = true};
	for (enum place place = LINE_START; found->wrapped; place = TEXT_START)
		if (!take_stamp(found->text, place, uarts, found))
			break;
	for (struct str s = found->text; found->wrapped && s.n > 2; s = str_from(s, 1))
		if (s.p[0] == '[' || (s.p[1] == ' ' && s.p[2] == '('))
			take_stamp(s, ELSEWHERE, uarts, found);
}

void
logstamp_match(struct ere *pattern, struct str line, struct buf *room, struct logstamps *found)
{
	struct logfigure *time = &found->board.time;
	struct ere_groups groups;
	struct str before;

	*found = (struct logstamps){.text = line};
	if (!ere_match(pattern, line, &groups) || !logfigure_stamp(line, &groups, time))
		return;
	before = (struct str){line.p, (size_t)(groups.at[0].p - line.p)};
	found->board.shape = &custom;
	found->text = str_from(
	    line, MAX(before.n + groups.at[0].n, (size_t)(time->text.p - line.p) + time->text.n));
	if (before.n > 0) {
		buf_set(room, before);
		buf_add(room, found->text);
		found->text = buf_str(room);
	}
}
