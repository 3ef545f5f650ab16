/* Finds a Script's program among its urls. */
#include "codec/loader.h"
#include "codec/url_search.h"
#include "nodes/scripting/script.h"

#include <string.h>

#define SPACE " \t\r\n"

static bool starts_with_scheme(const char *text, const char *scheme)
{
    char start[16] = "";
    size_t length = strcspn(text, ":" SPACE);
    if (length < sizeof start && text[length + strspn(text + length, SPACE)] == ':')
        memcpy(start, text, length);
    return vr_same_letters(start, scheme);
}

/* What follows "ecmascript:" and its like, or NULL. `lines` counts the line ends before the scheme. */
static const char *after_scheme(const char *text, uint32_t *lines)
{
    for (*lines = 0; *text && strchr(SPACE, *text); text++)
        *lines += *text == '\n';
    if (starts_with_scheme(text, "ecmascript") || starts_with_scheme(text, "javascript") ||
        starts_with_scheme(text, "vrmlscript"))
        return strchr(text, ':') + 1;
    return NULL;
}

/* The language that is named, if it is one that cannot run here. */
static const char *foreign_language(const char *url)
{
    const char *ending = strrchr(url, '.');
    url += strspn(url, SPACE);
    if (starts_with_scheme(url, "javabc") || starts_with_scheme(url, "java") ||
        (ending && (vr_same_letters(ending, ".class") || vr_same_letters(ending, ".jar") ||
                    vr_same_letters(ending, ".java"))))
        return "Java";
    return starts_with_scheme(url, "castlescript") || starts_with_scheme(url, "kambiscript") ? "CastleScript"
                                                                                             : NULL;
}

/* Authors forget the scheme in a CDATA section. */
static bool is_program(const char *url)
{
    uint32_t lines;
    return after_scheme(url, &lines) || (strchr(url, '{') && strstr(url, "function") &&
                                         !starts_with_scheme(url, "data") && !foreign_language(url));
}

static bool take_source(const vr_node *node, const char *text, vr_string *source, vr_place *origin)
{
    uint32_t lines;
    const char *code = after_scheme(text, &lines);
    if (code)
        origin->line += lines;
    else
        code = text;
    return vr_string_set(source, code, strlen(code)) || vr_out_of_memory(node->graph->log);
}

static bool read_source_file(vr_url_search *search, vr_string *source, vr_place *origin)
{
    if (!vr_url_next(search) || !vr_url_read_decoded(search, true))
        return false;
    const vr_node *node = search->node;
    if (search->path.length > 0)
        *origin =
            (vr_place){.line = 1, .file = vr_log_add_file(node->graph->log, vr_buffer_chars(&search->path))};
    return take_source(node, vr_buffer_chars(&search->bytes), source, origin);
}

bool vr_script_find_source(const vr_script_node *self, vr_string *source, vr_place *origin)
{
    const vr_node *node = &self->base;
    const char *language = NULL;
    vr_url_search search = vr_url_begin(node, &self->url, VR_SCRIPT_FILE);
    bool found = false;
    for (size_t i = 0; !found && i < self->url.count; i++) {
        const char *url = vr_chars(self->url.items[i]);
        *origin = node->place;
        if (is_program(url)) {
            uint32_t line = vr_loader_text_line(node->graph->loader, node->place, i);
            origin->line = line > 0 ? line : origin->line;
            found = take_source(node, url, source, origin);
        } else if (foreign_language(url)) {
            language = foreign_language(url);
        } else {
            search.next = i;
            search.end = i + 1;
            found = read_source_file(&search, source, origin);
        }
    }
    search.exhausted = search.exhausted && !found && !language;
    vr_url_end(&search);
    if (!found && language)
        vr_node_warn(node, "not run: it is in %s, and only ECMAScript runs here; add an \"ecmascript:\" url",
                     language);
    return found;
}
