/* runtime/web/csv.c under other names, beside the libcsv that it stands for. */
#pragma once

#include "base/buffer.h"

#include <csv.h>

#define csv_init page_csv_init
#define csv_set_delim page_csv_set_delim
#define csv_set_blk_size page_csv_set_blk_size
#define csv_set_opts page_csv_set_opts
#define csv_free page_csv_free
#define csv_parse page_csv_parse
#define csv_fini page_csv_fini
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include "web/csv.c" /* NOLINT(bugprone-suspicious-include) */
#pragma GCC diagnostic pop
#undef csv_init
#undef csv_set_delim
#undef csv_set_blk_size
#undef csv_set_opts
#undef csv_free
#undef csv_parse
#undef csv_fini

static void note_cell(void *bytes, size_t length, void *notes)
{
    vr_buffer_format(notes, "[%zu]", length);
    vr_buffer_add_bytes(notes, bytes ? bytes : "", length);
}

static void note_row(int ending, void *notes)
{
    (void)ending;
    vr_buffer_add(notes, "[row]");
}

static bool page_splits_as_libcsv(const uint8_t *text, size_t size, unsigned char separator)
{
    struct csv_parser ours, theirs;
    vr_buffer notes[2] = {{0}};
    page_csv_init(&ours, CSV_REPALL_NL);
    csv_init(&theirs, CSV_REPALL_NL);
    page_csv_set_delim(&ours, separator);
    csv_set_delim(&theirs, separator);
    page_csv_parse(&ours, text, size, note_cell, note_row, &notes[0]);
    csv_parse(&theirs, text, size, note_cell, note_row, &notes[1]);
    csv_set_opts(&theirs, CSV_STRICT | CSV_STRICT_FINI);
    bool agree = page_csv_fini(&ours, note_cell, note_row, &notes[0]) ==
                     csv_fini(&theirs, note_cell, note_row, &notes[1]) &&
                 notes[0].length == notes[1].length &&
                 memcmp(vr_buffer_chars(&notes[0]), vr_buffer_chars(&notes[1]), notes[0].length) == 0;
    page_csv_free(&ours);
    csv_free(&theirs);
    vr_buffer_free(&notes[0]);
    vr_buffer_free(&notes[1]);
    return agree;
}
