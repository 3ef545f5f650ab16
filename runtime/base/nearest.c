#include "base/nearest.h"

#include "base/array.h"
#include "base/buffer.h"

#include <string.h>

enum { LONGEST = 64, CASE_SLIP = 1, SLIP = 4 };

/* Edit distance, where a swap of neighbours is one slip and a wrong case is less. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j * SLIP;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i * SLIP;
        for (size_t j = 1; j <= b_length; j++) {
            size_t change = vr_lower_case(a[i - 1]) == vr_lower_case(b[j - 1]) ? CASE_SLIP : SLIP;
            row[j] = vr_min_size(above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : change),
                                 vr_min_size(above[j], row[j - 1]) + SLIP);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = vr_min_size(row[j], rows[(i + 1) % 3][j - 2] + SLIP);
        }
    }
    return rows[a_length % 3][b_length];
}

/* Words that authors bring from other systems, each with X3D's or ours. */
static bool is_synonym(const char *wanted, const char *candidate)
{
    static const char *const pairs[][2] = {{"center", "middle"},
                                           {"centre", "middle"},
                                           {"left", "begin"},
                                           {"right", "end"},
                                           {"start", "begin"},
                                           {"top", "begin"},
                                           {"bottom", "end"},
                                           {"position", "translation"},
                                           {"position", "location"},
                                           {"location", "position"},
                                           {"translation", "position"},
                                           {"rotation", "orientation"},
                                           {"orientation", "rotation"},
                                           {"size", "scale"},
                                           {"size", "radius"},
                                           {"opacity", "transparency"},
                                           {"alpha", "transparency"},
                                           {"color", "diffuseColor"},
                                           {"colour", "diffuseColor"},
                                           {"text", "string"},
                                           {"src", "url"},
                                           {"href", "url"},
                                           {"duration", "cycleInterval"},
                                           {"repeat", "loop"},
                                           {"cube", "box"},
                                           {"camera", "viewpoint"},
                                           {"monospace", "typewriter"},
                                           {"circle", "ring"}};
    for (size_t i = 0; i < VR_COUNT_OF(pairs); i++)
        if (vr_same_letters(wanted, pairs[i][0]) && vr_same_letters(candidate, pairs[i][1]))
            return true;
    return false;
}

/* As "diffuse" and "color" are of "diffuseColor". */
static bool is_part_of(const char *wanted, const char *candidate)
{
    for (const char *at = candidate; *at; at++)
        if ((at == candidate || at[-1] == '_' || vr_lower_case(*at) != *at) && vr_begins_with(at, wanted))
            return true;
    return false;
}

void vr_nearest_offer(vr_nearest *nearest, const char *candidate)
{
    size_t wanted_length = strnlen(nearest->wanted, LONGEST);
    size_t length = strnlen(candidate, LONGEST);
    size_t distance = edit_distance(nearest->wanted, wanted_length, candidate, length);
    bool is_part = wanted_length >= 4 && wanted_length < length && is_part_of(nearest->wanted, candidate);
    if (is_part)
        distance = vr_min_size(distance, SLIP + 1 + (length - wanted_length) / 3);
    if (distance > SLIP && is_synonym(nearest->wanted, candidate))
        distance = SLIP;
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
        nearest->is_part = is_part;
    }
}

bool vr_nearest_is_close(const vr_nearest *nearest)
{
    size_t length = strnlen(nearest->wanted, LONGEST);
    return nearest->best && (nearest->is_part ||
                             nearest->distance <= SLIP * vr_max_size(length < 4 ? 1 : 2, (length + 1) / 3));
}
