#include "vob/morph/parts.h"

#include "base/maths/plane.h"
#include "vob/morph/diff.h"
#include "vob/morph/nearest_pairs.h"
#include "vob/scene.h"

typedef struct part_pairer {
    vr_pairing *pairing;
    VR_ARRAY(uint32_t) first[2], next[2]; /* chains of parts: by scope, and by part */
    /* Of the pair of scopes at hand. */
    VR_ARRAY(const vr_loose_part *) parts[2];
    VR_ARRAY(uint64_t) hashes[2];
    VR_ARRAY(uint32_t) partners[2];
} part_pairer;

static bool chain_parts(part_pairer *self, vr_end side)
{
    const vr_vob_scene *scene = self->pairing->scenes[side];
    if (!VR_RESIZE(self->first[side], vr_vob_scene_size(scene)) ||
        !VR_RESIZE(self->next[side], scene->loose_parts.count))
        return false;
    memset(self->first[side].items, 0xFF, self->first[side].count * sizeof(uint32_t));
    for (uint32_t i = (uint32_t)scene->loose_parts.count; i-- > 0;) {
        uint32_t *first =
            &self->first[side]
                 .items[scene->matcher.identities.items[scene->loose_parts.items[i].system].parent];
        self->next[side].items[i] = *first;
        *first = i;
    }
    return true;
}

static bool gather_parts(part_pairer *self, vr_end side, uint32_t scope, bool by_likeness)
{
    self->parts[side].count = self->hashes[side].count = self->partners[side].count = 0;
    for (uint32_t i = self->first[side].items[scope]; i != VR_NONE; i = self->next[side].items[i]) {
        const vr_loose_part *part = &self->pairing->scenes[side]->loose_parts.items[i];
        if (part->goes_by_likeness == by_likeness &&
            self->pairing->partners[side].items[part->system] == VR_NONE &&
            !(VR_PUSH(self->parts[side], part) && VR_PUSH(self->hashes[side], part->hash) &&
              VR_PUSH(self->partners[side], VR_NONE)))
            return false;
    }
    return true;
}

static float unlikeness(uint32_t before, uint32_t after, const void *user)
{
    const part_pairer *self = user;
    const vr_loose_part *a = self->parts[VR_SOURCE].items[before],
                        *b = self->parts[VR_DESTINATION].items[after];
    vr_vec3 tint = {a->color.x - b->color.x, a->color.y - b->color.y, a->color.z - b->color.z};
    float of_outline = (a->hash == b->hash ? 0 : 0.5f) + 2 * vr_distance2(a->size, b->size);
    return a->kind == b->kind ? of_outline + vr_distance2(a->center, b->center) + vr_length(tint) / 2
                              : INFINITY;
}

static bool pair_scopes(part_pairer *self, const uint32_t scopes[2], bool by_likeness)
{
    if (!gather_parts(self, VR_SOURCE, scopes[VR_SOURCE], by_likeness) ||
        !gather_parts(self, VR_DESTINATION, scopes[VR_DESTINATION], by_likeness))
        return false;
    const size_t counts[] = {self->parts[0].count, self->parts[1].count};
    uint32_t *const partners[] = {self->partners[0].items, self->partners[1].items};
    if (counts[0] == 0 || counts[1] == 0)
        return true;
    if (!(by_likeness && vr_max_size(counts[0], counts[1]) <= VR_MOST_NEAREST
              ? vr_pair_nearest(counts, unlikeness, self, partners)
              : vr_diff((vr_sequence){self->hashes[0].items, counts[0]},
                        (vr_sequence){self->hashes[1].items, counts[1]}, partners[1])))
        return false;
    for (size_t i = 0; i < counts[1]; i++)
        if (partners[1][i] != VR_NONE)
            vr_pairing_join(self->pairing, self->parts[0].items[partners[1][i]]->system,
                            self->parts[1].items[i]->system);
    return true;
}

bool vr_pair_loose_parts(vr_pairing *pairing)
{
    part_pairer self = {.pairing = pairing};
    bool ok = chain_parts(&self, VR_SOURCE) && chain_parts(&self, VR_DESTINATION);
    for (uint32_t scope = 0; ok && scope < self.first[VR_DESTINATION].count; scope++) {
        const uint32_t scopes[] = {pairing->partners[VR_DESTINATION].items[scope], scope};
        if (self.first[VR_DESTINATION].items[scope] != VR_NONE && scopes[VR_SOURCE] != VR_NONE)
            ok = pair_scopes(&self, scopes, false) && pair_scopes(&self, scopes, true);
    }
    for (vr_end side = VR_SOURCE; side <= VR_DESTINATION; side++) {
        VR_FREE(self.first[side]);
        VR_FREE(self.next[side]);
        VR_FREE(self.parts[side]);
        VR_FREE(self.hashes[side]);
        VR_FREE(self.partners[side]);
    }
    return ok;
}
