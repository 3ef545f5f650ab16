/* In place of libcsv, which Debian has only in binary: its functions as table/csv.c calls them. As there,
 * blanks around a cell are dropped, each line end ends a row, and a stray quotation mark is text. A unit test
 * holds the two together. */
#include "base/array.h"

#include <csv.h>

typedef enum csv_state { BEFORE_ROW, BEFORE_CELL, IN_CELL, AFTER_QUOTE } csv_state;

typedef struct csv_sink {
    void (*cell)(void *bytes, size_t length, void *user);
    void (*row)(int ending, void *user);
    void *user;
} csv_sink;

int csv_init(struct csv_parser *p, unsigned char options)
{
    *p = (struct csv_parser){.options = options, .delim_char = ','};
    return 0;
}

void csv_set_delim(struct csv_parser *p, unsigned char c)
{
    p->delim_char = c;
}

void csv_set_blk_size(struct csv_parser *p, size_t size)
{
    p->blk_size = size;
}

int csv_set_opts(struct csv_parser *p, unsigned char options)
{
    p->options = options;
    return 0;
}

void csv_free(struct csv_parser *p)
{
    free(p->entry_buf);
}

/* `spaces` counts the blanks at the cell's end, which follow its closing quotation mark if it has one. */
static void end_cell(struct csv_parser *p, const csv_sink *sink)
{
    size_t dropped = p->pstate == AFTER_QUOTE ? p->spaces + 1 : p->quoted ? 0 : p->spaces;
    sink->cell(p->entry_buf, p->entry_pos - dropped, sink->user);
    p->pstate = BEFORE_CELL;
    p->entry_pos = p->spaces = 0;
    p->quoted = false;
}

static void take_byte(struct csv_parser *p, unsigned char c, const csv_sink *sink)
{
    bool is_blank = (c == ' ' || c == '\t') && c != p->delim_char, ends_row = c == '\r' || c == '\n';
    bool is_waiting = p->pstate == BEFORE_ROW || p->pstate == BEFORE_CELL;
    if ((ends_row || c == p->delim_char) && !(p->quoted && p->pstate == IN_CELL)) {
        if (!ends_row || p->pstate != BEFORE_ROW)
            end_cell(p, sink);
        if (ends_row) {
            sink->row(c, sink->user);
            p->pstate = BEFORE_ROW;
        }
    } else if (is_waiting && (is_blank || c == '"')) {
        p->quoted = c == '"';
        p->pstate = p->quoted ? IN_CELL : p->pstate;
    } else if (c == '"' && p->pstate == AFTER_QUOTE && p->spaces == 0) {
        p->pstate = IN_CELL;
    } else {
        p->entry_buf[p->entry_pos++] = c;
        p->spaces = is_blank ? p->spaces + 1 : 0;
        if (!is_blank)
            p->pstate = c == '"' && p->quoted ? AFTER_QUOTE : IN_CELL;
    }
}

size_t csv_parse(struct csv_parser *p, const void *s, size_t len, void (*cb1)(void *, size_t, void *),
                 void (*cb2)(int, void *), void *data)
{
    if (p->entry_pos + len > p->entry_size &&
        !vr_array_grow(&p->entry_buf, &p->entry_size, p->entry_pos + len, 1))
        return 0;
    for (size_t i = 0; i < len; i++)
        take_byte(p, ((const unsigned char *)s)[i], &(csv_sink){cb1, cb2, data});
    return len;
}

int csv_fini(struct csv_parser *p, void (*cb1)(void *, size_t, void *), void (*cb2)(int, void *), void *data)
{
    if (p->quoted && p->pstate == IN_CELL)
        return -1;
    if (p->pstate != BEFORE_ROW) {
        end_cell(p, &(csv_sink){cb1, cb2, data});
        cb2(-1, data);
    }
    return 0;
}
