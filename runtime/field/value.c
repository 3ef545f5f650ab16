#include "field/value.h"

#include "base/array.h"
#include "base/map.h"

#include <string.h>

/* Stands just before the items of a list and the characters of a string. */
typedef struct block {
    size_t refs, capacity;
} block;

static block *block_of(void *items)
{
    return (block *)items - 1;
}

static void share(void *items)
{
    if (items)
        block_of(items)->refs++;
}

static void unshare(void *items)
{
    if (items && --block_of(items)->refs == 0)
        free(block_of(items));
}

size_t vr_owner_count(const void *items)
{
    return items ? ((const block *)items - 1)->refs : 0;
}

size_t vr_capacity_of(const void *items)
{
    return items ? ((const block *)items - 1)->capacity : 0;
}

static bool is_sole_owner(const vr_list *list)
{
    return vr_owner_count(list->items) == 1;
}

/* Takes or drops a count on what the items from `first` up to `end` point to. */
static void count_items(vr_scalar scalar, const void *items, size_t first, size_t end, bool take)
{
    void (*count_block)(void *) = take ? share : unshare;
    void (*count_node)(vr_node *) = take ? vr_node_retain : vr_node_release;
    for (size_t i = first; scalar > VR_SCALAR_DOUBLE && i < end; i++) {
        if (scalar == VR_SCALAR_NODE)
            count_node(((vr_node *const *)items)[i]);
        else if (scalar == VR_SCALAR_STRING)
            count_block(((const vr_string *)items)[i].shared);
        else
            count_block(((const vr_field_image *)items)[i].pixels.items);
    }
}

static void release_value(vr_type type, const void *value)
{
    vr_list list = vr_value_items(type, value);
    if (!vr_type_is_list(type) || is_sole_owner(&list))
        count_items(vr_types[type].scalar, list.items, 0, list.count, false);
    if (vr_type_is_list(type))
        unshare(list.items);
}

void vr_value_assign(vr_type type, void *to, const void *from)
{
    if (vr_type_is_list(type)) {
        vr_list old = *(vr_list *)to;
        share(((const vr_list *)from)->items);
        *(vr_list *)to = *(const vr_list *)from;
        release_value(type, &old);
        return;
    }
    count_items(vr_types[type].scalar, from, 0, 1, true);
    count_items(vr_types[type].scalar, to, 0, 1, false);
    memmove(to, from, vr_types[type].size);
}

void vr_value_retain(vr_type type, const void *value)
{
    if (vr_type_is_list(type))
        share(((const vr_list *)value)->items);
    else
        count_items(vr_types[type].scalar, value, 0, 1, true);
}

void vr_value_clear(vr_type type, void *value)
{
    release_value(type, value);
    memset(value, 0, vr_types[type].size);
}

static bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool same_scalar(vr_scalar scalar, const void *a, const void *b, size_t i)
{
    if (scalar == VR_SCALAR_FLOAT)
        return same_number(((const float *)a)[i], ((const float *)b)[i]);
    if (scalar == VR_SCALAR_DOUBLE)
        return same_number(((const double *)a)[i], ((const double *)b)[i]);
    if (scalar == VR_SCALAR_STRING)
        return strcmp(vr_chars(((const vr_string *)a)[i]), vr_chars(((const vr_string *)b)[i])) == 0;
    if (scalar != VR_SCALAR_IMAGE)
        return false;
    const vr_field_image *first = (const vr_field_image *)a + i;
    const vr_field_image *second = (const vr_field_image *)b + i;
    return first->width == second->width && first->height == second->height &&
           first->components == second->components &&
           vr_value_equal(VR_MFInt32, &first->pixels, &second->pixels);
}

bool vr_value_equal(vr_type type, const void *a, const void *b)
{
    const vr_type_info *info = &vr_types[type];
    vr_list first = vr_value_items(type, a);
    vr_list second = vr_value_items(type, b);
    if (first.count != second.count)
        return false;
    if (first.count == 0 || first.items == second.items ||
        (info->scalar != VR_SCALAR_IMAGE &&
         memcmp(first.items, second.items, first.count * info->item_size) == 0))
        return true;
    for (size_t i = 0; i < first.count * info->width; i++)
        if (!same_scalar(info->scalar, first.items, second.items, i))
            return false;
    return true;
}

/* The same for numbers that count as equal. */
static uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    if (number != 0 && !isnan(number))
        memcpy(&bits, &number, sizeof bits);
    return bits;
}

uint64_t vr_value_hash(vr_type type, const void *value, uint64_t seed)
{
    const vr_type_info *info = &vr_types[type];
    vr_list list = vr_value_items(type, value);
    /* A long list is sampled, since each instance of a PROTO may ask for its hash. No width divides the step.
     */
    size_t step = list.count * info->width / 4096 * 6 + 1;
    uint64_t hash = vr_hash_number(seed, list.count);
    for (size_t i = 0; i < list.count * info->width; i += step) {
        if (info->scalar == VR_SCALAR_BOOL || info->scalar == VR_SCALAR_INT32 ||
            info->scalar == VR_SCALAR_NODE) {
            hash = vr_hash_bytes(hash, (const char *)list.items + i * info->item_size, info->item_size);
        } else if (info->scalar == VR_SCALAR_FLOAT) {
            hash = vr_hash_number(hash, bits_of(((const float *)list.items)[i]));
        } else if (info->scalar == VR_SCALAR_DOUBLE) {
            hash = vr_hash_number(hash, bits_of(((const double *)list.items)[i]));
        } else if (info->scalar == VR_SCALAR_STRING) {
            const char *chars = vr_chars(((const vr_string *)list.items)[i]);
            hash = vr_hash_string(hash, chars);
        } else {
            const vr_field_image *image = (const vr_field_image *)list.items + i;
            hash = vr_value_hash(VR_MFInt32, &image->pixels, vr_hash_number(hash, (uint32_t)image->width));
        }
    }
    return hash;
}

/* `items` is NULL for a new block, or has no other owner. */
static void *reallocate(void *items, size_t capacity, size_t item_size)
{
    if (capacity > (PTRDIFF_MAX - sizeof(block)) / item_size)
        return NULL;
    size_t size = sizeof(block) + capacity * item_size;
    block *moved = items ? realloc(block_of(items), size) : malloc(size);
    if (!moved)
        return NULL;
    *moved = (block){.refs = 1, .capacity = capacity};
    return moved + 1;
}

bool vr_string_set(vr_string *string, const char *text, size_t length)
{
    char *chars = NULL;
    if (length > 0) {
        chars = reallocate(NULL, length + 1, 1);
        if (!chars)
            return false;
        memcpy(chars, text, length);
        chars[length] = '\0';
    }
    unshare(string->shared);
    string->shared = chars;
    return true;
}

/* Makes the list its own and `count` long, with only its first `kept` items set. */
static bool own(vr_type type, vr_list *list, size_t count, size_t kept)
{
    const vr_type_info *info = &vr_types[type];
    void *items = list->items;
    if (is_sole_owner(list)) {
        size_t capacity = block_of(items)->capacity;
        if (count > capacity)
            items = reallocate(items, vr_max_size(count, capacity * 2), info->item_size);
        if (!items)
            return false;
        count_items(info->scalar, items, kept, list->count, false);
    } else {
        items = count > 0 ? reallocate(NULL, count, info->item_size) : NULL;
        if (!items && count > 0)
            return false;
        if (kept > 0)
            memcpy(items, list->items, kept * info->item_size);
        count_items(info->scalar, items, 0, kept, true);
        unshare(list->items);
    }
    *list = (vr_list){items, count};
    return true;
}

bool vr_list_edit(vr_type type, void *list, size_t count)
{
    vr_list *self = list;
    size_t kept = vr_min_size(self->count, count);
    if (!own(type, self, count, kept))
        return false;
    size_t item_size = vr_types[type].item_size;
    if (count > kept)
        memset((char *)self->items + kept * item_size, 0, (count - kept) * item_size);
    return true;
}

bool vr_list_renew(vr_type type, void *list, size_t count)
{
    return own(type, list, count, 0);
}

bool vr_list_append(vr_type type, void *list, const void *item)
{
    vr_list *self = list;
    size_t item_size = vr_types[type].item_size;
    vr_any copy; /* the item may lie in the list */
    memcpy(&copy, item, item_size);
    if (!own(type, self, self->count + 1, self->count))
        return false;
    memcpy((char *)self->items + (self->count - 1) * item_size, &copy, item_size);
    count_items(vr_types[type].scalar, self->items, self->count - 1, self->count, true);
    return true;
}

void vr_list_trim(vr_type type, void *list)
{
    vr_list *self = list;
    if (self->count == 0) {
        vr_value_clear(type, list);
    } else if (is_sole_owner(self) && block_of(self->items)->capacity > self->count) {
        void *items = reallocate(self->items, self->count, vr_types[type].item_size);
        if (items)
            self->items = items;
    }
}
