#include "base/pack.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define STAND_IN_START "<packed "

typedef struct record_head {
    uint32_t kind, size;
    uint64_t key;
} record_head;

static uint64_t place_key(uint32_t kind, uint64_t key)
{
    return vr_hash_number(kind, key) | 1;
}

static record_head head_at(const vr_pack *pack, size_t at)
{
    record_head head;
    memcpy(&head, pack->bytes.chars + at, sizeof head);
    return head;
}

bool vr_pack_open(vr_pack *pack, vr_buffer bytes)
{
    *pack = (vr_pack){.bytes = bytes};
    size_t at = 0;
    while (bytes.length - at >= sizeof(record_head)) {
        record_head head = head_at(pack, at);
        at += sizeof head;
        vr_map_slot *slot =
            head.size <= bytes.length - at ? vr_map_add(&pack->places, place_key(head.kind, head.key)) : NULL;
        if (!slot)
            return false;
        slot->number = at;
        at += head.size;
    }
    return at == bytes.length && !bytes.failed;
}

void vr_pack_close(vr_pack *pack)
{
    size_t kept = 0;
    for (size_t at = 0, size; !pack->bytes.failed && at < pack->bytes.length; at += size) {
        record_head head = head_at(pack, at);
        size = sizeof head + head.size;
        memmove(pack->bytes.chars + kept, pack->bytes.chars + at, size);
        kept += head.kind == VR_RECORD_REPLACED ? 0 : size;
    }
    pack->bytes.length = kept;
    vr_map_free(&pack->places);
}

void vr_pack_free(vr_pack *pack)
{
    vr_buffer_free(&pack->bytes);
    vr_map_free(&pack->places);
}

void vr_pack_put(vr_pack *pack, vr_record_kind kind, uint64_t key, vr_bytes content)
{
    vr_pack_record old = vr_pack_find(pack, kind, key);
    if (!old.failed && old.unread.size == content.size &&
        memcmp(old.unread.data, content.data, content.size) == 0)
        return;
    pack->is_too_large |= pack->bytes.length + content.size > VR_MOST_PACK_BYTES;
    vr_map_slot *slot = pack->is_too_large ? NULL : vr_map_add(&pack->places, place_key(kind, key));
    pack->bytes.failed |= !slot;
    if (!slot || pack->bytes.failed)
        return;
    record_head head = {kind, (uint32_t)content.size, key};
    if (slot->number > 0)
        memset(pack->bytes.chars + slot->number - sizeof head, VR_RECORD_REPLACED, sizeof head.kind);
    vr_buffer_add_bytes(&pack->bytes, (const char *)&head, sizeof head);
    slot->number = pack->bytes.length;
    vr_buffer_add_bytes(&pack->bytes, (const char *)content.data, content.size);
}

void vr_pack_store(vr_pack *pack, vr_record_kind kind, uint64_t key, vr_pack_record *record)
{
    pack->bytes.failed |= record->failed || record->written.failed;
    vr_pack_put(pack, kind, key, vr_buffer_bytes(&record->written));
    vr_buffer_free(&record->written);
}

vr_pack_record vr_pack_find(const vr_pack *pack, vr_record_kind kind, uint64_t key)
{
    const vr_map_slot *slot = pack->bytes.failed ? NULL : vr_map_find(&pack->places, place_key(kind, key));
    vr_pack_record record = {.is_reading = true, .failed = !slot};
    if (slot)
        record.unread = (vr_bytes){(const unsigned char *)pack->bytes.chars + slot->number,
                                   head_at(pack, slot->number - sizeof(record_head)).size};
    return record;
}

/* NULL after a failure. */
static const unsigned char *take(vr_pack_record *record, size_t size)
{
    record->failed |= size > record->unread.size;
    const unsigned char *taken = record->failed ? NULL : record->unread.data;
    if (taken)
        record->unread = (vr_bytes){taken + size, record->unread.size - size};
    return taken;
}

void vr_transfer(vr_pack_record *record, void *value, size_t size)
{
    if (size == 0)
        return;
    const unsigned char *taken = record->is_reading ? take(record, size) : NULL;
    if (!record->is_reading)
        vr_buffer_add_bytes(&record->written, value, size);
    else if (taken)
        memcpy(value, taken, size);
    else
        memset(value, 0, size);
}

/* Each item has a byte at least, so a count cannot ask for much more memory than the pack has. */
size_t vr_transfer_count(vr_pack_record *record, size_t count)
{
    uint32_t narrow = (uint32_t)count;
    VR_TRANSFER(record, narrow);
    record->failed |= record->is_reading && narrow > record->unread.size;
    return record->is_reading && record->failed ? 0 : narrow;
}

/* The count takes in the NUL, so 0 is free for NULL. */
void vr_transfer_bytes(vr_pack_record *record, vr_bytes *bytes)
{
    size_t count = vr_transfer_count(record, !record->is_reading && bytes->data ? bytes->size + 1 : 0);
    if (record->is_reading) {
        const unsigned char *taken = count > 0 ? take(record, count) : NULL;
        record->failed |= taken && taken[count - 1] != '\0';
        *bytes = taken && !record->failed ? (vr_bytes){taken, count - 1} : (vr_bytes){0};
    } else if (count > 0) {
        vr_buffer_add_bytes(&record->written, (const char *)bytes->data, bytes->size);
        vr_buffer_add_bytes(&record->written, "", 1);
    }
}

void vr_transfer_string(vr_pack_record *record, const char **string)
{
    vr_bytes bytes = {0};
    if (!record->is_reading && *string)
        bytes = (vr_bytes){(const unsigned char *)*string, strlen(*string)};
    vr_transfer_bytes(record, &bytes);
    *string = (const char *)bytes.data;
}

void vr_transfer_buffer(vr_pack_record *record, vr_buffer *buffer)
{
    vr_bytes bytes = vr_buffer_bytes(buffer);
    vr_transfer_bytes(record, &bytes);
    if (record->is_reading && bytes.data)
        vr_buffer_add_bytes(buffer, (const char *)bytes.data, bytes.size);
    record->failed |= buffer->failed;
}

void vr_write_stand_in(char stand_in[VR_STAND_IN_SIZE], uint64_t key)
{
    snprintf(stand_in, VR_STAND_IN_SIZE, STAND_IN_START "%016" PRIx64 ">", key);
}

bool vr_is_stand_in(vr_bytes file)
{
    return file.size == VR_STAND_IN_SIZE - 1 &&
           memcmp(file.data, STAND_IN_START, strlen(STAND_IN_START)) == 0 && file.data[file.size - 1] == '>';
}

uint64_t vr_key_of_file(vr_bytes file)
{
    return vr_is_stand_in(file) ? strtoull((const char *)file.data + strlen(STAND_IN_START), NULL, 16)
                                : vr_hash_bytes(0, file.data, file.size);
}
