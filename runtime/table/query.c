#include "table/query.h"

#include <math.h>
#include <string.h>

typedef enum comparison_outcome { LESS = 1, EQUAL = 2, GREATER = 4 } comparison_outcome;

typedef struct comparison {
    vr_buffer column, value;
    unsigned passing; /* comparison_outcome bits */
} comparison;

static bool is_word_at(const char *text, const char *at, const char *word)
{
    return at > text && vr_is_blank(at[-1]) && vr_begins_with(at, word) &&
           (vr_is_blank(at[strlen(word)]) || !at[strlen(word)]);
}

/* Without quotes, a name runs to its operator, and a value to the next "and". False if a quote is not closed.
 */
static bool take_operand(const char **at, bool is_name, vr_buffer *out)
{
    const char *start = vr_past_blanks(*at), *end = start;
    bool is_quoted = *start && strchr("\"'`", *start);
    vr_buffer_clear(out);
    if (is_quoted) {
        end = strchr(start + 1, *start);
        if (!end)
            return false;
        start++;
    }
    while (!is_quoted && *end && !strchr("<>=!", *end) &&
           (is_name || !(is_word_at(*at, end, "and") || is_word_at(*at, end, "or"))))
        end++;
    *at = vr_past_blanks(end + is_quoted);
    while (!is_quoted && end > start && vr_is_blank(end[-1]))
        end--;
    vr_buffer_add_bytes(out, start, (size_t)(end - start));
    return is_quoted || end > start;
}

static unsigned take_operator(const char **at)
{
    static const struct {
        const char *spelling;
        unsigned passing;
    } operators[] = {{"<=", LESS | EQUAL},
                     {">=", GREATER | EQUAL},
                     {"!=", LESS | GREATER},
                     {"<>", LESS | GREATER},
                     {"==", EQUAL},
                     {"=", EQUAL},
                     {"<", LESS},
                     {">", GREATER}};
    for (size_t i = 0; i < VR_COUNT_OF(operators); i++) {
        if (vr_begins_with(*at, operators[i].spelling)) {
            *at += strlen(operators[i].spelling);
            return operators[i].passing;
        }
    }
    return 0;
}

/* What it expected at `*at`, or NULL if all is well. */
static const char *take_comparison(const char **at, comparison *test)
{
    if (!take_operand(at, true, &test->column))
        return "a column";
    test->passing = take_operator(at);
    if (!test->passing)
        return "=, !=, <, <=, > or >=";
    if (!take_operand(at, false, &test->value))
        return "a value";
    if (**at && !(vr_begins_with(*at, "and") && !vr_is_letter((*at)[3])))
        return "\"and\", or its end,";
    bool goes_on = **at != '\0';
    *at = goes_on ? vr_past_blanks(*at + 3) : *at;
    return goes_on && !**at ? "a comparison" : NULL;
}

/* A year alone stands for its first day. */
static double value_for(const vr_table *table, const vr_column *column, const char *text)
{
    if (column->kind == VR_COLUMN_OF_NUMBERS) {
        double value = vr_read_cell_number(text, '.', NULL);
        return isnan(value) ? vr_read_cell_number(text, ',', NULL) : value;
    }
    char january[16] = "";
    if (strlen(text) == 4)
        memcpy(stpcpy(january, text), "-1", 3);
    vr_date date;
    return vr_read_date(*january ? january : text, table->source.spelling.dates, &date) ? date.seconds : NAN;
}

/* A gap passes only a comparison with "". */
static bool apply_comparison(vr_table *table, const comparison *test, vr_rows *rows)
{
    const char *text = vr_buffer_chars(&test->value);
    vr_column *column = vr_table_need(table, "where", vr_buffer_chars(&test->column));
    if (!column || !vr_table_read_values(table, column))
        return !column;
    double value = column->values ? value_for(table, column, text) : NAN;
    bool by_text = isnan(value);
    if (by_text && column->values && *text && column->misfits == 0 && table->rows.count > 0) {
        vr_warn(table->source.log, table->source.place,
                "%s: where compares the %s of \"%.100s\" with \"%.40s\", which is none, so that is left out",
                table->source.label, column->kind == VR_COLUMN_OF_DATES ? "dates" : "numbers", column->name,
                text);
        return true;
    }
    if (!by_text)
        vr_table_warn_of_misfits(table, column);
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        vr_sort_key cell = vr_sort_key_of(table, column, rows->items[i]);
        const char *own = vr_table_cell(table, rows->items[i], column->index);
        bool is_gap = column->values && (!by_text || !*text) ? isnan(cell.value) : !*own;
        double difference = !*text    ? !is_gap
                            : is_gap  ? NAN
                            : by_text ? (strcmp(own, text) > 0) - (strcmp(own, text) < 0)
                                      : cell.value - value;
        if (test->passing & (difference < 0 ? LESS : difference > 0 ? GREATER : difference == 0 ? EQUAL : 0))
            rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
    return true;
}

bool vr_table_filter(vr_table *table, const char *where, vr_rows *rows)
{
    enum { MOST_COMPARISONS = 100 };
    if (!VR_RESIZE(*rows, table->rows.count))
        return vr_out_of_memory(table->source.log);
    for (uint32_t i = 0; i < rows->count; i++)
        rows->items[i] = i;
    comparison test = {.passing = 0};
    bool ok = true;
    size_t count = 0;
    for (const char *at = vr_past_blanks(where); ok && *at;) {
        const char *expected = ++count > MOST_COMPARISONS ? "its end" : take_comparison(&at, &test);
        if (test.column.failed || test.value.failed) {
            ok = vr_out_of_memory(table->source.log);
        } else if (expected) {
            vr_warn(table->source.log, table->source.place,
                    "%s: where needs %s at character %zu, so the rest of it is left out; write it as in "
                    "year = 2020 and people > 1e6",
                    table->source.label, expected, (size_t)(at - where) + 1);
            break;
        } else if (table->columns.count > 0) {
            ok = apply_comparison(table, &test, rows);
        }
    }
    vr_buffer_free(&test.column);
    vr_buffer_free(&test.value);
    return ok;
}

vr_sort_key vr_sort_key_of(const vr_table *table, const vr_column *column, uint32_t row)
{
    const char *cell = vr_table_cell(table, row, column->index);
    if (column->values)
        return (vr_sort_key){column->values[row], NULL, row};
    return (vr_sort_key){*cell ? 0 : NAN, cell, row};
}

static int compare_texts(const char *a, const char *b)
{
    while (*a && vr_lower_case(*a) == vr_lower_case(*b)) {
        a++;
        b++;
    }
    return (unsigned char)vr_lower_case(*a) - (unsigned char)vr_lower_case(*b);
}

static int compare_entries(const vr_sort_key *a, const vr_sort_key *b, int sign)
{
    int order =
        a->text && b->text ? compare_texts(a->text, b->text) : (a->value > b->value) - (a->value < b->value);
    if (!isnan(a->value) != !isnan(b->value))
        return isnan(a->value) ? 1 : -1;
    return order != 0 ? sign * order : (a->index > b->index) - (a->index < b->index);
}

static int compare_rising(const void *a, const void *b)
{
    return compare_entries(a, b, 1);
}

static int compare_falling(const void *a, const void *b)
{
    return compare_entries(a, b, -1);
}

void vr_sort_keys(vr_sort_key *entries, size_t count, vr_sort_order order)
{
    if (count > 1 && order != VR_UNSORTED)
        qsort(entries, count, sizeof *entries, order == VR_ASCENDING ? compare_rising : compare_falling);
}

bool vr_table_sort(vr_table *table, vr_column *column, vr_sort_order order, const vr_rows *rows)
{
    if (!column || order == VR_UNSORTED || rows->count == 0)
        return true;
    if (!vr_table_read_values(table, column))
        return false;
    vr_sort_key *entries = malloc(rows->count * sizeof *entries);
    if (!entries)
        return vr_out_of_memory(table->source.log);
    for (size_t i = 0; i < rows->count; i++)
        entries[i] = vr_sort_key_of(table, column, rows->items[i]);
    vr_sort_keys(entries, rows->count, order);
    for (size_t i = 0; i < rows->count; i++)
        rows->items[i] = entries[i].index;
    free(entries);
    return true;
}
