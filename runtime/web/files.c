/* In place of io/: a page's files are the pack's, unzipped and in UTF-8 already. */
#include "api/world.h"
#include "codec/loader_state.h"
#include "codec/packed_files.h"
#include "figure/answers.h"
#include "io/charset.h"
#include "io/disk_cache.h"
#include "io/file_path.h"
#include "io/gzip.h"
#include "io/program.h"
#include "web/page.h"

#include <stdio.h>

vr_pack vr_web_pack;

/* Gives the script room for so many more bytes. NULL when memory runs out. */
VR_EXPORT(extend) char *extend_buffer(vr_buffer *buffer, size_t size)
{
    if (buffer->failed || !vr_array_grow(&buffer->chars, &buffer->capacity, buffer->length + size + 1, 1)) {
        buffer->failed = true;
        return NULL;
    }
    buffer->length += size;
    buffer->chars[buffer->length] = '\0';
    return buffer->chars + buffer->length - size;
}

VR_EXPORT(packRoom) char *make_room_for_pack(size_t size)
{
    vr_pack_free(&vr_web_pack);
    return extend_buffer(&vr_web_pack.bytes, size);
}

/* False if it is damaged, or another version's. */
VR_EXPORT(openPack) bool open_pack(void)
{
    uint32_t version = 0;
    if (!vr_pack_open(&vr_web_pack, vr_web_pack.bytes))
        return false;
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_SCENE, 0);
    VR_TRANSFER(&record, version);
    return version == VR_PACK_VERSION;
}

static bool add_presets(vr_loader *loader)
{
    for (uint64_t i = 0;; i++) {
        const char *name = NULL, *field = NULL, *text = NULL;
        vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_PRESET, i);
        vr_transfer_preset(&record, &name, &field, &text);
        if (!name || !field || !text)
            return true;
        if (!vr_loader_add_preset(loader, name, field, text))
            return false;
    }
}

vr_world *vr_web_load(vr_reporter *report, void *user)
{
    vr_packed_scene scene = {0};
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_SCENE, 0);
    vr_transfer_scene(&record, &scene);
    vr_world *world = vr_world_create(
        &(vr_world_options){.report = report, .user = user, .library_folder = VR_PACKED_LIBRARY});
    if (!world)
        return NULL;
    memcpy(world->graph->quotas.most, scene.limits, sizeof scene.limits);
    if (add_presets(world->graph->loader) && vr_world_load_file(world, scene.name) == VR_OK)
        return world;
    vr_world_free(world);
    return NULL;
}

void vr_io_join(const vr_io *io, vr_buffer *path, const char *base, const char *relative)
{
    (void)io;
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_URL, vr_key_of_url(base, relative));
    vr_buffer_clear(path);
    if (!record.failed)
        vr_buffer_add_bytes(path, (const char *)record.unread.data, record.unread.size);
}

bool vr_io_find(vr_io *io, vr_buffer *path)
{
    (void)io;
    return !path->failed && path->length > 0;
}

bool vr_io_open(const vr_io *io, const char *path, uint64_t most_bytes, vr_stream *stream)
{
    (void)io, (void)most_bytes;
    uint64_t key = vr_hash_string(0, path);
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_FILE, key);
    *stream = vr_stream_of_memory(record.unread);
    stream->identity.inode = key;
    stream->trouble = record.failed ? "the export has not packed it" : NULL;
    return true;
}

/* The export has judged where each file lies, so the next five let all pass. */
bool vr_io_real_path(const vr_io *io, const char *path, char real[PATH_MAX])
{
    (void)io;
    return snprintf(real, PATH_MAX, "%s", path) < PATH_MAX;
}

bool vr_io_is_beside(const vr_io *io, const char *real, const char *neighbour)
{
    (void)io, (void)real, (void)neighbour;
    return true;
}

bool vr_io_is_in_current_folder(const vr_io *io, const char *real)
{
    return vr_io_allows(io, real);
}

bool vr_io_allows(const vr_io *io, const char *real)
{
    (void)io, (void)real;
    return true;
}

bool vr_io_confine(vr_io *io, const char *root, const char *data_folder)
{
    (void)io, (void)root, (void)data_folder;
    return true;
}

void vr_io_free(vr_io *io)
{
    (void)io;
}

/* A scene that is written as text keeps its urls as they are. */
bool vr_file_path_between(vr_buffer *way, const char *from, const char *to)
{
    (void)way, (void)from, (void)to;
    return false;
}

/* Only a data: url can be zipped here, and it then reads as damaged. */
vr_gunzip *vr_gunzip_create(vr_bytes start)
{
    (void)start;
    return calloc(1, sizeof(vr_gunzip));
}

size_t vr_gunzip_read(vr_gunzip *gunzip, vr_stream *stream, void *buffer, unsigned size)
{
    (void)gunzip, (void)buffer, (void)size;
    stream->trouble = "a page cannot unzip a data: url; make it a file";
    return 0;
}

void vr_gunzip_free(vr_gunzip *gunzip)
{
    free(gunzip);
}

/* Only a Script's string or a data: url can have carriage returns here. */
size_t vr_charset_begin(vr_charset_decoder *decoder, vr_bytes start)
{
    (void)decoder;
    return start.size >= 3 && memcmp(start.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool vr_charset_needs_no_decoding(const vr_charset_decoder *decoder, vr_bytes bytes)
{
    return !decoder->after_return && !memchr(bytes.data, '\r', bytes.size);
}

bool vr_charset_decode(vr_charset_decoder *decoder, vr_bytes *bytes, bool is_last, char *out, size_t *length)
{
    (void)is_last;
    for (*length = 0; bytes->size > 0; bytes->size--) {
        char c = (char)*bytes->data++;
        if (c != '\n' || !decoder->after_return)
            out[(*length)++] = c == '\r' ? '\n' : c;
        decoder->after_return = c == '\r';
    }
    return true;
}

void vr_charset_end(vr_charset_decoder *decoder)
{
    (void)decoder;
}

/* Every question gets an answer here, so no program is ever run. Code that is new stays uncoloured. */
bool vr_disk_cache_get(const char *question, vr_buffer *answer)
{
    vr_pack_record record = vr_pack_find(&vr_web_pack, VR_RECORD_ANSWER, vr_key_of_question(question));
    if (!record.failed)
        vr_buffer_add_bytes(answer, (const char *)record.unread.data, record.unread.size);
    else if (!vr_begins_with(question, "code "))
        vr_buffer_add(answer,
                      "?a page has only the formulas that its export met; send it with \"export --events\"");
    return true;
}

void vr_disk_cache_put(const char *question, const char *answer)
{
    (void)question, (void)answer;
}

vr_program_result vr_run_program(const vr_program_call *call, vr_buffer *output)
{
    (void)call, (void)output;
    return VR_PROGRAM_MISSING;
}
