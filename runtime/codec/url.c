#include "codec/url.h"

#include "base/ascii.h"
#include "codec/loader_state.h"
#include "io/file_path.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static int hex_digit(char c)
{
    c = vr_lower_case(c);
    if (vr_is_digit(c))
        return c - '0';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static void add_unescaped(vr_buffer *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (c == '%' && i + 2 < length && hex_digit(text[i + 1]) >= 0 && hex_digit(text[i + 2]) >= 0) {
            c = (char)(hex_digit(text[i + 1]) * 16 + hex_digit(text[i + 2]));
            i += 2;
        }
        vr_buffer_add_bytes(out, &c, 1);
    }
}

static void add_base64(vr_buffer *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    unsigned count = 0;
    for (; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit)
            continue;
        bits = (bits & 0xFFFF) << 6 | (uint32_t)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            char byte = (char)(bits >> count & 0xFF);
            vr_buffer_add_bytes(out, &byte, 1);
        }
    }
}

/* One letter and a colon is a Windows drive, and no scheme. */
static bool has_scheme(const char *url)
{
    size_t length = 0;
    while (vr_is_letter(url[length]) || (length > 0 && (vr_is_digit(url[length]) || url[length] == '+')))
        length++;
    return length > 1 && url[length] == ':';
}

static bool is_data(const char *url)
{
    return vr_begins_with(url, "data:") && strchr(url, ',');
}

/* The path in a url, or NULL if it is not local. */
static const char *local_part(const char *url)
{
    if (vr_begins_with(url, "file://localhost/"))
        return url + strlen("file://localhost");
    if (vr_begins_with(url, "file://"))
        return url + strlen("file://");
    if (vr_begins_with(url, "file:"))
        return url + strlen("file:");
    return has_scheme(url) || vr_begins_with(url, "//") ? NULL : url;
}

static bool find_beside_files(vr_url_search *search, vr_string url, const char *name)
{
    const vr_graph *graph = search->node->graph;
    uint16_t files[] = {vr_loader_url_origin(graph->loader, url), search->node->place.file,
                        graph->loader->main_file};
    for (size_t i = 0; i < VR_COUNT_OF(files); i++) {
        bool is_last = i + 1 == VR_COUNT_OF(files);
        if (!is_last && (files[i] == 0 || files[i] == files[i + 1]))
            continue;
        vr_file_path_join(&search->path, vr_log_file(graph->log, (vr_place){.file = files[i]}), name);
        if (vr_file_path_find(&search->path))
            return true;
    }
    if (graph->loader->last_folder.length == 0)
        return false;
    vr_file_path_join(&search->path, graph->loader->last_folder.chars, name);
    return vr_file_path_find(&search->path);
}

static bool find_spelling(vr_url_search *search, vr_string url, const char *text, size_t length,
                          bool unescape)
{
    while (length > 0 && vr_is_blank(text[length - 1]))
        length--;
    if (length == 0 || length >= PATH_MAX)
        return false;

    vr_buffer name = {0};
    if (unescape)
        add_unescaped(&name, text, length);
    else
        vr_buffer_add_bytes(&name, text, length);
    bool found = false;
    if (name.failed) {
        vr_out_of_memory(search->node->graph->log);
    } else {
        for (char *at = strchr(name.chars, '\\'); at; at = strchr(at, '\\'))
            *at = '/';
        /* Of a path on the author's own drive, only the last part can mean something here. */
        const char *drive = name.chars + (name.chars[0] == '/');
        bool on_drive = vr_is_letter(drive[0]) && drive[1] == ':' && drive[2] == '/';
        found = find_beside_files(search, url, on_drive ? strrchr(drive, '/') + 1 : name.chars);
    }
    vr_buffer_free(&name);
    return found;
}

static bool find_file(vr_url_search *search, vr_string url)
{
    const char *text = local_part(vr_past_blanks(vr_chars(url)));
    if (!text)
        return false;
    size_t length = strcspn(text, "?#");
    const char *hash = strchr(text, '#');
    search->fragment = hash ? hash + 1 : "";
    if (find_spelling(search, url, text, length, true))
        return true;
    if (memchr(text, '%', length) && find_spelling(search, url, text, length, false))
        return true;
    search->fragment = "";
    return text[length] && find_spelling(search, url, text, strlen(text), false);
}

/* A miss reads whole folders, and PROTOs can multiply it. */
static bool find_file_unless_weary(vr_url_search *search, vr_string url)
{
    enum { MOST_MISSES = 10000 };
    const vr_graph *graph = search->node->graph;
    vr_loader *loader = graph->loader;
    if (loader->misses_stamp != graph->stamp) {
        loader->misses_stamp = graph->stamp;
        loader->misses = 0;
    }
    if (loader->misses == MOST_MISSES)
        return false;
    if (find_file(search, url))
        return true;
    if (local_part(vr_past_blanks(vr_chars(url))) && ++loader->misses == MOST_MISSES)
        vr_node_warn(search->node, "%d urls have named no file, so no more are looked for; mend those first",
                     MOST_MISSES);
    return false;
}

bool vr_url_next(vr_url_search *search)
{
    while (search->next < vr_min_size(search->end, search->url->count)) {
        vr_string url = search->url->items[search->next++];
        bool holds_data = is_data(vr_past_blanks(vr_chars(url)));
        search->fragment = "";
        vr_buffer_clear(&search->path);
        if (holds_data || find_file_unless_weary(search, url)) {
            search->found++;
            return true;
        }
        if (search->path.failed)
            return vr_out_of_memory(search->node->graph->log);
    }
    search->exhausted = true;
    return false;
}

static void read_data(vr_url_search *search)
{
    const char *url = vr_past_blanks(vr_chars(search->url->items[search->next - 1]));
    const char *data = strchr(url, ',') + 1;
    if (data - url > 8 && vr_begins_with(data - 8, ";base64,"))
        add_base64(&search->bytes, data);
    else
        add_unescaped(&search->bytes, data, strlen(data));
}

static bool read_file(vr_url_search *search)
{
    const vr_node *node = search->node;
    struct stat status;
    const char *why = NULL;
    int descriptor = vr_file_path_open(search->path.chars, &status, &why);
    if (descriptor < 0) {
        vr_node_warn(node, "cannot read \"%s\": %s", search->path.chars, why);
        return false;
    }

    size_t size = (size_t)status.st_size;
    bool ok = vr_within(&node->graph->quotas, VR_QUOTA_BYTES, size, node->graph->log, node->place) &&
              vr_loader_note_file(node->graph->loader, search->path.chars);
    while (ok && search->bytes.length < size && !search->bytes.failed) {
        char block[16384];
        ssize_t got = read(descriptor, block, vr_min_size(sizeof block, size - search->bytes.length));
        if (got > 0) {
            vr_buffer_add_bytes(&search->bytes, block, (size_t)got);
        } else if (got == 0) {
            break;
        } else if (errno != EINTR) {
            vr_node_warn(node, "cannot read \"%s\" to its end", search->path.chars);
            ok = false;
        }
    }
    close(descriptor);
    return ok;
}

bool vr_url_read(vr_url_search *search)
{
    vr_buffer_clear(&search->bytes);
    if (search->path.length == 0)
        read_data(search);
    else if (!read_file(search))
        return false;
    vr_buffer_add(&search->bytes, ""); /* so that even an empty file has its NUL */
    return !search->bytes.failed || vr_out_of_memory(search->node->graph->log);
}

static void warn_of_nothing(const vr_url_search *search)
{
    const char *remote = NULL;
    for (size_t i = 0; i < vr_min_size(search->end, search->url->count); i++) {
        const char *url = vr_past_blanks(vr_chars(search->url->items[i]));
        if (*url && local_part(url)) {
            vr_node_warn(search->node,
                         "not loaded: no regular file \"%.200s\" was found; urls count from the "
                         "folder of the file that they are written in",
                         url);
            return;
        }
        if (*url && !remote)
            remote = url;
    }
    if (remote) {
        vr_node_warn(search->node,
                     "not loaded: \"%.200s\" is not a local file, and a scene never uses the "
                     "network; save it beside the scene and add its name to the url",
                     remote);
    }
}

void vr_url_end(vr_url_search *search)
{
    if (search->exhausted && search->found == 0)
        warn_of_nothing(search);
    vr_buffer_free(&search->path);
    vr_buffer_free(&search->bytes);
}
