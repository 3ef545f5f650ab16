#include "player/guess.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_SLIPS = 2 };

/* A slip is a letter missed, added or mistaken, or two swapped. */
static bool is_within_slips(const char *typed, const char *word, size_t slips)
{
    while (*typed && tolower((unsigned char)*typed) == *word) {
        typed++;
        word++;
    }
    if (!*typed || !*word)
        return strlen(typed) + strlen(word) <= slips;
    if (slips-- == 0)
        return false;
    bool swapped = typed[0] == word[1] && typed[1] == word[0];
    return (swapped && is_within_slips(typed + 2, word + 2, slips)) ||
           is_within_slips(typed + 1, word + 1, slips) || is_within_slips(typed + 1, word, slips) ||
           is_within_slips(typed, word + 1, slips);
}

void vr_cli_guess_offer(vr_cli_guess *guess, const char *word)
{
    size_t length = strlen(guess->typed);
    size_t slips = 0;
    while (slips <= MOST_SLIPS && !is_within_slips(guess->typed, word, slips))
        slips++;
    bool is_slip = slips <= MOST_SLIPS && 2 * slips <= length && slips < strlen(word);
    bool is_start = length >= 3 && strncmp(guess->typed, word, length) == 0;
    if ((is_slip || is_start) && (!guess->meant || slips < guess->slips)) {
        guess->meant = word;
        guess->slips = slips;
    }
}
