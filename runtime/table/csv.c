/* CSV and TSV through libcsv, and finding the table among the titles, notes and totals that people add. */
#include "table/table.h"

#include <csv.h>
#include <math.h>
#include <string.h>

/* The separator and the header are sought among so many lines. */
enum { SAMPLE = 60 };

typedef struct csv_reader {
    vr_table *table;
    uint32_t line, row_line; /* the second is where the open row began */
    size_t first_cell, row_bytes;
    bool is_filled, ok;
} csv_reader;

/* How many of the first lines have one and the same number of that separator outside quotes. */
static size_t count_agreeing_lines(const char *text, const char *end, char separator)
{
    size_t counts[SAMPLE] = {0}, lines = 0, best = 0;
    bool is_quoted = false;
    for (const char *at = text; at < end && lines < SAMPLE; at++) {
        is_quoted ^= *at == '"';
        counts[lines] += !is_quoted && *at == separator;
        lines += !is_quoted && (*at == '\n' || *at == '\r') && at > text && at[-1] != '\n' && at[-1] != '\r';
    }
    for (size_t i = 0; i < SAMPLE; i++) {
        size_t agreeing = 0;
        for (size_t k = 0; counts[i] > 0 && k < SAMPLE; k++)
            agreeing += counts[k] == counts[i];
        best = vr_max_size(best, agreeing);
    }
    return best;
}

/* A tie goes against the comma, which is also a decimal mark. */
static char find_separator(const char *text, size_t length)
{
    char best = ',';
    size_t most = 0;
    for (const char *each = "\t;,|"; *each; each++) {
        size_t agreeing = count_agreeing_lines(text, text + length, *each);
        if (agreeing > most)
            best = *each;
        most = vr_max_size(most, agreeing);
    }
    return best;
}

static void take_cell(void *bytes, size_t length, void *user)
{
    csv_reader *self = user;
    vr_table *table = self->table;
    self->ok = self->ok && vr_table_add_cell(table, bytes ? bytes : "", length);
    self->is_filled |= self->ok && table->text.chars[VR_LAST(table->cells)] != '\0';
}

static void take_row(int ending, void *user)
{
    (void)ending;
    csv_reader *self = user;
    if (self->is_filled)
        self->ok = self->ok && vr_table_end_row(self->table, self->row_line);
    else
        self->table->cells.count = self->first_cell;
    self->first_cell = self->table->cells.count;
    self->is_filled = false;
    self->row_bytes = 0;
}

/* It goes line by line, so that each row knows its own. */
static bool read_records(vr_table *table, const char *text, const char *end, uint32_t line)
{
    enum { BLOCK = 64 << 10 };
    csv_reader self = {.table = table, .line = line, .ok = true};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_blk_size(&parser, BLOCK);
    for (const char *stop = text; self.ok && text < end; text = stop) {
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        stop += stop == end ? 0 : stop[0] == '\r' && stop[1] == '\n' ? 2 : 1;
        size_t length = (size_t)(stop - text);
        self.line++;
        self.row_line = self.row_bytes == 0 ? self.line : self.row_line;
        self.row_bytes += length;
        if (self.row_bytes > VR_MOST_LINE_BYTES) {
            vr_table_warn(
                table, VR_NONE,
                "is not read: the row at line %u has over %d bytes; shorten it, or close its quotes",
                self.row_line, VR_MOST_LINE_BYTES);
            self.ok = false;
        } else if (csv_parse(&parser, text, length, take_cell, take_row, &self) != length) {
            self.ok = vr_out_of_memory(table->source.log);
        }
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (self.ok && csv_fini(&parser, take_cell, take_row, &self) != 0) {
        vr_table_warn(table, VR_NONE, "is not read: a quotation mark in line %u is never closed; close it",
                      self.row_line);
        self.ok = false;
    }
    csv_free(&parser);
    return self.ok;
}

static size_t count_filled(const vr_table *table, size_t row)
{
    size_t count = 0;
    for (size_t i = 0; i < table->rows.items[row].count; i++)
        count += *vr_table_cell(table, row, i) != '\0';
    return count;
}

static size_t count_wanted(const vr_table *table, size_t row)
{
    size_t count = 0;
    for (const char *const *name = table->source.wanted; name && *name; name++) {
        bool is_there = false;
        for (size_t i = 0; **name && !is_there && i < table->rows.items[row].count; i++)
            is_there = vr_same_column_name(vr_table_cell(table, row, i), *name);
        count += is_there;
    }
    return count;
}

/* The first row that is as full as most are. A column of row numbers may have no name. */
static size_t first_full_row(const vr_table *table, size_t sample)
{
    size_t filled[SAMPLE];
    for (size_t row = 0; row < sample; row++)
        filled[row] = count_filled(table, row);
    for (size_t row = 0; row < sample; row++) {
        bool lacks_first = !*vr_table_cell(table, row, 0) && filled[row] + 1 == table->rows.items[row].count;
        size_t fuller = 0;
        for (size_t other = row + 1; other < sample; other++)
            fuller += filled[other] > filled[row] + lacks_first;
        if (2 * fuller <= sample - row - 1)
            return row;
    }
    return 0;
}

static size_t find_header(const vr_table *table)
{
    size_t sample = vr_min_size(table->rows.count, SAMPLE), best = first_full_row(table, sample);
    size_t most = count_wanted(table, best);
    for (size_t row = 0; row < sample; row++) {
        size_t wanted = count_wanted(table, row);
        best = wanted > most ? row : best;
        most = vr_max_size(most, wanted);
    }
    return best;
}

static bool is_sum_of_those_above(const vr_table *table, size_t last, size_t column, char decimal)
{
    double total = vr_read_cell_number(vr_table_cell(table, last, column), decimal, NULL), sum = 0;
    for (size_t row = 0; !isnan(total) && row < last; row++) {
        double value = vr_read_cell_number(vr_table_cell(table, row, column), decimal, NULL);
        sum += isnan(value) ? 0 : value;
    }
    return fabs(sum - total) <= 0.005 * fabs(total);
}

static bool is_row_of_totals(const vr_table *table, size_t row)
{
    static const char *const words[] = {"total", "totals", "sum", "grand total", "summe", "gesamt", "totale"};
    bool is_named = false, adds_up = false;
    for (size_t i = 0; i < table->columns.count; i++)
        for (size_t k = 0; k < VR_COUNT_OF(words); k++)
            is_named |= vr_same_letters(vr_table_cell(table, row, i), words[k]);
    for (size_t i = 0; is_named && row > 1 && !adds_up && i < table->columns.count; i++)
        adds_up = is_sum_of_those_above(table, row, i, '.') || is_sum_of_those_above(table, row, i, ',');
    return adds_up;
}

/* A note under the table has no separator, and is a comment or a fence or stands after a blank line. */
static bool is_footnote(const vr_table *table, size_t row)
{
    const vr_record *record = &table->rows.items[row];
    const char *text = vr_table_cell(table, row, 0);
    return vr_begins_with(text, "```") ||
           (table->columns.count > 1 && record->count == 1 &&
            (*text == '#' || (row > 0 && record->line > record[-1].line + 1 && record[-1].count > 1)));
}

static void drop_footer(vr_table *table)
{
    while (table->rows.count > 0 && is_footnote(table, table->rows.count - 1))
        table->rows.count--;
    if (table->rows.count == 0 || !is_row_of_totals(table, table->rows.count - 1))
        return;
    table->rows.count--;
    vr_note(table->source.log, table->source.place,
            "%s: line %u of %s is the total of the rest, and is left out", table->source.label,
            table->rows.items[table->rows.count].line, table->source.name);
}

static void warn_of_long_rows(const vr_table *table)
{
    for (size_t row = 0; row < table->rows.count; row++) {
        for (size_t i = table->columns.count; i < table->rows.items[row].count; i++) {
            if (!*vr_table_cell(table, row, i))
                continue;
            vr_table_warn(
                table, row,
                "\"%.40s\" stands in no column, and is left out; name its column, or put quotes around "
                "a cell that holds a separator",
                vr_table_cell(table, row, i));
            return;
        }
    }
}

bool vr_table_read_csv(vr_table *table, const char *text, size_t length)
{
    /* Excel's own way to name the separator. */
    bool is_named =
        length > 5 && vr_begins_with(text, "sep=") && text[4] && (text[5] == '\n' || text[5] == '\r');
    table->separator = is_named ? text[4] : find_separator(text, length);
    if (!read_records(table, text + (is_named ? 5 : 0), text + length, 0))
        return false;
    if (table->rows.count == 0) {
        vr_table_warn(table, VR_NONE, "is not read: it is empty; its first line should name the columns");
        return false;
    }
    if (!vr_table_take_header(table, find_header(table)))
        return false;
    drop_footer(table);
    warn_of_long_rows(table);
    return true;
}
