#include "codec/packed_files.h"

#include "codec/loader_state.h"
#include "io/file_path.h"

/* Each url has a record of where it leads, so a name need only differ from the others. */
void vr_add_packed_name(const vr_loader *loader, const char *path, vr_buffer *name)
{
    const char *main = vr_log_file(loader->graph->log, (vr_place){.file = loader->main_file});
    const char *library = vr_buffer_chars(&loader->last_folder);
    size_t home = vr_folder_length(main), own = vr_folder_length(path);
    bool is_home = strncmp(path, main, home) == 0 && path[home] != '/' && path[home] != '\0';
    if (is_home)
        vr_buffer_add(name, path + home);
    else if (*library && strncmp(path, library, strlen(library)) == 0)
        vr_buffer_format(name, VR_PACKED_LIBRARY "/%s", path + strlen(library));
    else
        vr_buffer_format(name, "(folder %08x)/%s", (unsigned)vr_hash_bytes(0, path, own), path + own);
}

uint64_t vr_key_of_path(const vr_loader *loader, const char *path)
{
    vr_buffer name = {0};
    vr_add_packed_name(loader, path, &name);
    uint64_t key = vr_hash_string(0, vr_buffer_chars(&name));
    loader->graph->pack->bytes.failed |= name.failed;
    vr_buffer_free(&name);
    return key;
}

void vr_pack_url(const vr_loader *loader, const char *base, const char *name, const char *path)
{
    if (!loader->graph->pack)
        return;
    vr_buffer from = {0};
    vr_pack_record to = {0};
    vr_add_packed_name(loader, base, &from);
    vr_add_packed_name(loader, path, &to.written);
    to.failed = from.failed;
    vr_pack_store(loader->graph->pack, VR_RECORD_URL, vr_key_of_url(vr_buffer_chars(&from), name), &to);
    vr_buffer_free(&from);
}

void vr_pack_text_file(const vr_loader *loader, const char *path, const vr_buffer *text)
{
    vr_pack *pack = loader->graph->pack;
    if (!pack)
        return;
    pack->bytes.failed |= text->failed;
    vr_pack_put(pack, VR_RECORD_FILE, vr_key_of_path(loader, path), vr_buffer_bytes(text));
}

void vr_pack_stand_in(const vr_loader *loader, const char *path, vr_bytes file)
{
    vr_pack *pack = loader->graph->pack;
    if (!pack)
        return;
    uint64_t key = vr_key_of_path(loader, path);
    vr_pack_record old = vr_pack_find(pack, VR_RECORD_FILE, key);
    char stand_in[VR_STAND_IN_SIZE];
    vr_write_stand_in(stand_in, vr_key_of_file(file));
    if (old.failed || vr_is_stand_in(old.unread))
        vr_pack_put(pack, VR_RECORD_FILE, key, vr_string_bytes(stand_in));
}
