#include "figure/answers.h"

#include "figure/svg/packed_svg.h"
#include "io/disk_cache.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 128 << 20 };

const char *vr_answers_put(vr_answers *answers, const char *question, const char *answer, bool is_lasting)
{
    if (is_lasting && answers->uses_disk)
        vr_disk_cache_put(question, answer);
    vr_map_slot *slot = vr_map_add(&answers->texts, vr_key_of_question(question));
    if (slot && !slot->pointer) {
        slot->pointer = strdup(answer);
        answers->bytes += strlen(answer);
    }
    return slot ? slot->pointer : NULL;
}

const char *vr_answers_get(vr_answers *answers, const char *question)
{
    const vr_map_slot *slot = vr_map_find(&answers->texts, vr_key_of_question(question));
    if (slot || !answers->uses_disk)
        return slot ? slot->pointer : NULL;
    vr_buffer kept = {0};
    const char *answer = vr_disk_cache_get(question, &kept) && !kept.failed
                             ? vr_answers_put(answers, question, vr_buffer_chars(&kept), false)
                             : NULL;
    vr_buffer_free(&kept);
    return answer;
}

static void forget_answers(vr_answers *answers)
{
    for (size_t i = 0; i < answers->texts.capacity; i++)
        if (answers->texts.slots[i].key)
            free(answers->texts.slots[i].pointer);
    vr_map_free(&answers->texts);
    answers->bytes = 0;
}

void vr_answers_trim(vr_answers *answers)
{
    if (answers->bytes > MOST_BYTES)
        forget_answers(answers);
}

/* A formula's SVG goes as its shapes and a stand-in. */
void vr_pack_answers(const vr_answers *answers, vr_pack *pack)
{
    for (size_t i = 0; i < answers->texts.capacity; i++) {
        const vr_map_slot *slot = &answers->texts.slots[i];
        const char *answer = slot->key ? slot->pointer : NULL;
        char stand_in[VR_STAND_IN_SIZE];
        if (answer && *answer == '<') {
            vr_pack_shapes(pack, slot->key, vr_string_bytes(answer));
            vr_write_stand_in(stand_in, slot->key);
            answer = stand_in;
        }
        if (answer)
            vr_pack_put(pack, VR_RECORD_ANSWER, slot->key, vr_string_bytes(answer));
    }
}

void vr_answers_free(vr_answers *answers)
{
    forget_answers(answers);
    vr_buffer_free(&answers->data_folder);
}
