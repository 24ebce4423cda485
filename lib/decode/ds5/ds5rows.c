#include "decode/ds5/ds5rows.h"

#define NO_REPORT "not a DS-5 trace report: no header with an Address column, and no address"

enum { MAXTITLE = 50 }; /* lines above the first header or row */

static bool
read_header(struct ds5_layout *layout, const struct csv *cells)
{
	static const char *const names[DS5_COLUMNS] = {"address", "opcode", "cycles", "detail",
	    "function", "record type", "branch", "condition failure"};
	struct ds5_layout found = {.ncells = csv_used(cells)};

	for (int column = 0; column < DS5_COLUMNS; column++) {
		found.place[column] = -1;
		for (int i = (int)found.ncells - 1; i >= 0; i--) {
			struct str name = csv_cell(cells, i);

			str_skipnocase(&name, "0x + ");
			if (str_isnocase(name, names[column]))
				found.place[column] = i;
		}
	}
	if (found.place[DS5_ADDRESS] >= 0)
		*layout = found;
	return found.place[DS5_ADDRESS] >= 0;
}

bool
ds5rows_parselayout(struct ds5_layout *layout, const char *list)
{
	struct csv cells = {0};
	bool good = csv_line(&cells, str_of(list), ',') && read_header(layout, &cells);

	csv_free(&cells);
	return good;
}

static bool
parse_address(struct str cell, struct ds5_address *address)
{
	size_t n = 0;

	if (cell.n > 0 && !ascii_isdigit(cell.p[0]))
		while (n < cell.n && ascii_isalnum(cell.p[n]))
			n++;
	address->space = (struct str){cell.p, n};
	if (n > 0 && (n == cell.n || cell.p[n] != ':'))
		return false;
	cell = str_from(cell, n + (n > 0));
	address->known =
	    cell.n > 2 && cell.p[0] == '0' && ascii_lower(cell.p[1]) == 'x' && cell.p[2] != '?';
	if (address->known)
		return num_parsepaddedhex(str_from(cell, 2), 0x20, &address->value);
	return str_isnocase(cell, "?") || str_isnocase(cell, "0x?");
}

static bool
has_address(const struct csv *cells)
{
	struct ds5_address address;

	for (size_t i = 0; i < cells->cells.n; i++)
		if (parse_address(cells->cells.at[i], &address))
			return true;
	return false;
}

/* An event that a report with no header may open with. */
static bool
is_event(struct str line)
{
	static const char *const events[] = {"Debug stop", "Tracing enabled", "Tracing disabled",
	    "Exit from debug", "Exception:", "Return from exception", "Timestamp:", "Cycle Count"};

	for (size_t i = 0; i < COUNT(events); i++)
		if (str_seeknocase(&line, events[i]))
			return true;
	return false;
}

/* Before the first row: 1 if this line is one, 0 for a title or header. */
static int
begin(struct ds5_rows *rows, struct str line)
{
	for (const char *sep = "\t,;"; *sep != '\0'; sep++) {
		if ((!str_has(line, *sep) && sep[1] != '\0') || !csv_line(&rows->csv, line, *sep))
			continue;
		rows->sep = str_has(line, *sep) ? *sep : '\t';
		if (read_header(&rows->layout, &rows->csv)) {
			if (!ds5rows_has(rows, DS5_CYCLES) && str_seeknocase(&line, "cycle"))
				in_warn(rows->in,
				    "no column is called just Cycles, so instructions are counted "
				    "instead");
			rows->begun = true;
			return 0;
		}
		if (!has_address(&rows->csv) && !(rows->csv.cells.n > 1 && is_event(line)))
			continue;
		rows->begun = true;
		rows->assumed = rows->layout.ncells == 0;
		if (rows->assumed && rows->csv.cells.n != 3)
			return in_unusable(rows->in,
			    "no header, and the columns are not Address, Opcode and Detail: name "
			    "them with -c, as in -c Address,Cycles,Function");
		if (rows->assumed)
			ds5rows_parselayout(&rows->layout, "Address,Opcode,Detail");
		return 1;
	}
	return rows->in->line < MAXTITLE ? 0 : in_wrongkind(rows->in, NO_REPORT);
}

/* Takes a plain tab-separated row where it lies, as nearly all are. */
static bool
split_in_place(struct ds5_rows *rows)
{
	const char *p = rows->in->buf + rows->in->pos;
	struct str *cells = rows->csv.cells.at;
	struct tabscan scan;
	size_t crlf;

	tabscan_row(p, &scan);
	crlf = p[scan.length] == '\r';
	if (scan.ntabs + 1 != rows->layout.ncells || scan.ntabs + 1 != rows->csv.cells.n ||
	    scan.ntabs == TABSCAN_MAXTABS || p[scan.length + crlf] != '\n' ||
	    scan.length > IN_MAXLINE || (p[0] & 0x80) != 0)
		return false;
	scan.tabs[scan.ntabs] = (uint32_t)scan.length;
	for (size_t i = 0, start = 0; i <= scan.ntabs; start = scan.tabs[i++] + 1) {
		struct str cell = {p + start, scan.tabs[i] - start};

		if (cell.p[0] == '"' || cell.p[0] == ' ')
			return false;
		while (cell.n > 0 && cell.p[cell.n - 1] == ' ')
			cell.n--;
		cells[i] = cell;
	}
	/* Only a row with an address is sure to be no header and no blank row. */
	if (!parse_address(ds5rows_cell(rows, DS5_ADDRESS), &rows->address))
		return false;
	in_skipline(rows->in, scan.length + crlf);
	return true;
}

/* 1 if this line is a row, 0 for a header. */
static int
split_carefully(struct ds5_rows *rows, struct str line)
{
	if (!csv_line(&rows->csv, line, rows->sep))
		return in_badline(rows->in, "a quoted cell is not closed");
	if (!has_address(&rows->csv) && read_header(&rows->layout, &rows->csv)) {
		rows->assumed = false;
		return 0;
	}
	return 1;
}

/* Editors trim a row's last empty cells, but an instruction needs its address and cycles. */
static int
check_row(struct ds5_rows *rows)
{
	struct str address = ds5rows_cell(rows, DS5_ADDRESS);
	size_t n = rows->csv.cells.n;
	int needed = MAX(rows->layout.place[DS5_ADDRESS], rows->layout.place[DS5_CYCLES]);

	if (csv_used(&rows->csv) > rows->layout.ncells)
		return in_badline(rows->in,
		    "the row has %zu columns, where the report has %zu; a cell that holds the "
		    "separator needs quotes",
		    n, rows->layout.ncells);
	if (n <= (size_t)needed)
		return in_badline(rows->in, "the row has %zu of the report's %zu columns", n,
		    rows->layout.ncells);
	if (address.n > 0 && !parse_address(address, &rows->address))
		return in_badline(rows->in, "'%.*s' is not an address such as S:0x80001000%s",
		    QUOTE(address), rows->assumed ? DS5_NAME_COLUMNS : "");
	return 1;
}

int
ds5rows_next(struct ds5_rows *rows)
{
	struct str line;
	int got;

	if (rows->begun && rows->sep == '\t' && split_in_place(rows))
		return 1;
	while ((got = in_line(rows->in, &line)) > 0) {
		if (csv_isblank(line))
			continue;
		if ((got = rows->begun ? split_carefully(rows, line) : begin(rows, line)) != 0)
			return got < 0 ? -1 : check_row(rows);
	}
	if (got == 0 && !rows->begun)
		return in_wrongkind(rows->in, NO_REPORT);
	return got;
}

int
ds5rows_grouped(struct ds5_rows *rows, struct str text, uint64_t *cycles)
{
	struct str rest = text;
	uint64_t group;
	bool good;

	good =
	    num_parse(str_cut(&rest, ','), cycles) && *cycles < 1000 && text.p[text.n - 1] != ',';
	while (good && rest.n > 0) {
		struct str digits = str_cut(&rest, ',');

		good = digits.n == 3 && num_parse(digits, &group) &&
		    num_scale(*cycles, 1000, 1, cycles) && num_add(cycles, group);
	}
	return good ? 0 : in_badline(rows->in, "'%.*s' is not a number of cycles", QUOTE(text));
}

bool
ds5rows_isopcode(struct str cell)
{
	uint64_t bits;

	str_skipnocase(&cell, "0x");
	return cell.n == 0 || str_isnocase(cell, "?") ||
	    ((cell.n == 4 || cell.n == 8) && num_parsepaddedhex(cell, 0x20, &bits));
}
