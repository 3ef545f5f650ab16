#include "text/breaks.h"

#include "base/array.h"

#include <string.h>
#include <thai/thbrk.h>
#include <thai/thwchar.h>
#include <unigbrk.h>
#include <unilbrk.h>
#include <unistr.h>
#include <uniwbrk.h>

enum { THAI_BYTES = 3 };

static bool is_thai(vr_bytes utf8, size_t at)
{
    return at + THAI_BYTES <= utf8.size && utf8.data[at] == 0xE0 && (utf8.data[at + 1] & 0xFEU) == 0xB8;
}

/* Thai has no spaces between words, so a dictionary has to tell them. */
static bool break_thai(ThBrk *dictionary, vr_bytes run, uint8_t *breaks)
{
    size_t count = run.size / THAI_BYTES;
    thchar_t *letters = calloc(count + 1, sizeof *letters);
    int *places = calloc(count + 1, sizeof *places);
    bool ok = letters && places;
    for (size_t i = 0; ok && i < count; i++) {
        ucs4_t code;
        u8_mbtouc(&code, run.data + i * THAI_BYTES, THAI_BYTES);
        letters[i] = th_uni2tis((thwchar_t)code);
        if (i > 0)
            breaks[i * THAI_BYTES] &= VR_BREAKS_GRAPHEME;
    }
    for (int i = ok ? th_brk_find_breaks(dictionary, letters, places, count) : 0; i-- > 0;)
        if ((size_t)places[i] < count)
            breaks[(size_t)places[i] * THAI_BYTES] |= VR_BREAKS_LINE | VR_BREAKS_WORD;
    free(letters);
    free(places);
    return ok;
}

static bool break_all_thai(vr_bytes utf8, uint8_t *breaks)
{
    ThBrk *dictionary = NULL;
    bool ok = true;
    for (size_t at = 0; ok && at < utf8.size; at++) {
        size_t first = at;
        while (is_thai(utf8, at))
            at += THAI_BYTES;
        if (at > first && !dictionary)
            dictionary = th_brk_new(NULL);
        if (at > first && !dictionary)
            break;
        ok = at == first || break_thai(dictionary, (vr_bytes){utf8.data + first, at - first}, breaks + first);
    }
    if (dictionary)
        th_brk_delete(dictionary);
    return ok;
}

bool vr_find_breaks(vr_bytes utf8, uint8_t *breaks)
{
    char *found = malloc(3 * utf8.size + 1);
    if (!found)
        return false;
    char *lines = found, *words = found + utf8.size, *graphemes = words + utf8.size;
    u8_possible_linebreaks(utf8.data, utf8.size, "UTF-8", lines);
    u8_wordbreaks(utf8.data, utf8.size, words);
    u8_grapheme_breaks(utf8.data, utf8.size, graphemes);
    for (size_t i = 0; i < utf8.size; i++)
        breaks[i] = (uint8_t)((lines[i] == UC_BREAK_POSSIBLE ? VR_BREAKS_LINE : 0) |
                              (words[i] ? VR_BREAKS_WORD : 0) | (graphemes[i] ? VR_BREAKS_GRAPHEME : 0));
    free(found);
    return break_all_thai(utf8, breaks);
}
