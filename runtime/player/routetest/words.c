#include "player/routetest/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r,"
/* Text that was copied from a web page has these. */
#define NO_BREAK_SPACE "\xC2\xA0"

bool vr_cli_words_start(vr_cli_words *words, char *line)
{
    bool in_string = false;
    char *end = line;
    for (; *end && (in_string || *end != '#'); end++) {
        if (*end == '"')
            in_string = !in_string;
        else if (in_string && *end == '\\' && end[1])
            end++;
        else if (!in_string && strncmp(end, NO_BREAK_SPACE, 2) == 0)
            end[0] = end[1] = ' ';
    }
    while (end > line && strchr(SPACE, end[-1]))
        end--;
    *end = '\0';
    words->at = line;
    return !in_string;
}

char *vr_cli_words_rest(vr_cli_words *words)
{
    words->at += strspn(words->at, SPACE);
    return words->at;
}

static char *unquote(vr_cli_words *words)
{
    char *string = words->at;
    char *from = string + 1;
    char *to = string;
    for (; *from && *from != '"'; from++) {
        if (*from == '\\' && (from[1] == '"' || from[1] == '\\'))
            from++;
        *to++ = *from;
    }
    words->at = *from ? from + 1 : from;
    *to = '\0';
    return string;
}

const char *vr_cli_words_string(vr_cli_words *words)
{
    return *vr_cli_words_rest(words) == '"' ? unquote(words) : NULL;
}

char *vr_cli_words_name(vr_cli_words *words)
{
    char *name = vr_cli_words_rest(words);
    if (!*name)
        return NULL;
    if (*name == '"')
        return unquote(words);
    words->at += strcspn(name, " \t\r");
    if (*words->at)
        *words->at++ = '\0';
    return name;
}

static bool ends_word(char next)
{
    return !next || strchr(SPACE "[]\"", next);
}

bool vr_cli_words_take(vr_cli_words *words, const char *word)
{
    const char *next = vr_cli_words_rest(words);
    size_t length = strlen(word);
    if (strncmp(next, word, length) != 0 || !(ends_word(next[length]) || strchr("[]@", word[0])))
        return false;
    words->at += length;
    return true;
}

bool vr_cli_words_number(vr_cli_words *words, double *number)
{
    const char *next = vr_cli_words_rest(words);
    char *end;
    *number = strtod(next, &end);
    if (end == next || !ends_word(*end) || !isfinite(*number))
        return false;
    words->at = end;
    return true;
}
