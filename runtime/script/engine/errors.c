/* Script errors as warnings, at their lines in the scene file. */
#include "script/cell.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES_TO_SEARCH = 8 };

static bool is_scene_code(duk_context *ctx, duk_idx_t index)
{
    duk_get_prop_literal(ctx, index, "fileName");
    bool is = strcmp(duk_get_string_default(ctx, -1, ""), VR_JS_FILE_NAME) == 0;
    duk_pop(ctx);
    return is;
}

/* Counted from the start of the source; 0 if unknown. */
static uint32_t current_line(duk_context *ctx)
{
    duk_idx_t top = duk_get_top(ctx);
    uint32_t line = 0;
    for (duk_int_t level = -1; line == 0 && level >= -FRAMES_TO_SEARCH; level--) {
        duk_inspect_callstack_entry(ctx, level);
        if (!duk_is_object(ctx, -1))
            break;
        duk_get_prop_literal(ctx, -1, "function");
        if (duk_is_ecmascript_function(ctx, -1) && is_scene_code(ctx, -1)) {
            duk_get_prop_literal(ctx, -2, "lineNumber");
            line = duk_get_uint(ctx, -1);
        }
        duk_set_top(ctx, top);
    }
    duk_set_top(ctx, top);
    return line;
}

static vr_place place_of_line(const vr_script *script, uint32_t line)
{
    if (line == 0)
        return script->node->place;
    return (vr_place){.file = script->origin.file, .line = script->origin.line + line - 1, .column = 1};
}

vr_place vr_js_place(duk_context *ctx)
{
    return place_of_line(vr_js_engine(ctx)->running, current_line(ctx));
}

void vr_js_warn(duk_context *ctx, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const vr_node *node = vr_js_engine(ctx)->running->node;
    vr_warn(node->graph->log, vr_js_place(ctx), "%s: %s", vr_node_label(node).chars, message);
}

/* An Error knows its line, but any value may be thrown. */
static duk_ret_t note_throw(duk_context *ctx)
{
    if (!duk_is_error(ctx, 0))
        vr_js_engine(ctx)->thrown_line = current_line(ctx);
    return 1;
}

void vr_js_hook_throws(duk_context *ctx)
{
    duk_get_global_literal(ctx, "Duktape");
    duk_push_c_function(ctx, note_throw, 1);
    duk_put_prop_literal(ctx, -2, "errThrow");
    duk_pop(ctx);
}

static bool is_name_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
}

static bool starts_with(const char *line, const char *at, const char *sign)
{
    size_t length = strlen(sign);
    if (strncmp(at, sign, length) != 0)
        return false;
    return !is_name_letter(sign[0]) || at == line || !is_name_letter(at[-1]);
}

static const char *line_of(const char *source, uint32_t number)
{
    for (const char *end; number > 1 && (end = strchr(source, '\n')); number--)
        source = end + 1;
    return source;
}

/* The syntax of later editions that the line holds outside its strings, or NULL. */
static const char *newer_syntax(const char *line)
{
    static const struct {
        const char *sign, *name;
    } features[] = {
        {"let ", "\"let\"; write \"var\""},
        {"=>", "an arrow function; write \"function\""},
        {"`", "a template string; join strings with +"},
        {"class ", "\"class\"; write a constructor function"},
        {"async ", "\"async\""},
        {"await ", "\"await\""},
        {"function*", "a generator"},
        {"import ", "\"import\""},
        {"of ", "\"for...of\"; count with an index"},
        {"...", "spread syntax (...)"},
        {"?.", "optional chaining (?.)"},
        {"??", "the operator ??; write ||"},
        {"var [", "destructuring"},
        {"var {", "destructuring"},
        {"const [", "destructuring"},
        {"const {", "destructuring"},
    };
    char quote = 0;
    for (const char *at = line; *at && *at != '\n' && (quote || strncmp(at, "//", 2) != 0); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        for (size_t i = 0; !quote && i < VR_COUNT_OF(features); i++)
            if (starts_with(line, at, features[i].sign))
                return features[i].name;
    }
    const char *open = strpbrk(line, "(\n");
    const char *word = strstr(line, "function");
    if (open && *open == '(' && word && word < open && open[strcspn(open, "=)\n")] == '=')
        return "a default parameter";
    return NULL;
}

typedef struct failure {
    uint32_t line;
    bool is_syntax;
    char message[400];
} failure;

static duk_ret_t describe_error(duk_context *ctx, void *user)
{
    failure *found = user;
    if (duk_is_error(ctx, -1) && is_scene_code(ctx, -1)) {
        found->is_syntax = duk_is_syntax_error(ctx, -1);
        duk_get_prop_literal(ctx, -1, "lineNumber");
        found->line = duk_get_uint(ctx, -1);
        duk_pop(ctx);
    }
    size_t length;
    snprintf(found->message, sizeof found->message, "%s", vr_js_to_text(ctx, -1, &length));
    /* Duktape counts this line from the start of the source, which would mislead. */
    char *own_line = found->is_syntax ? strstr(found->message, " (line ") : NULL;
    if (own_line)
        *own_line = '\0';
    return 0;
}

void vr_js_report(duk_context *ctx, vr_js_halt halt, bool is_stopped)
{
    vr_script_engine *engine = vr_js_engine(ctx);
    const vr_script *script = engine->running;
    vr_log *log = engine->graph->log;
    failure found = {.line = engine->thrown_line, .message = "an error that has no text"};
    /* The error's toString() is the script's own code, so it is timed too. */
    vr_js_time_limit_begin(engine);
    duk_safe_call(ctx, describe_error, &found, 1, 1);
    vr_js_time_limit_end(engine);

    vr_place place = place_of_line(script, found.line);
    vr_label label = vr_node_label(script->node);
    const char *newer = found.is_syntax ? newer_syntax(line_of(vr_chars(script->source), found.line)) : NULL;
    if (halt == VR_JS_NO_MEMORY) {
        vr_out_of_memory(log);
    } else if (halt != VR_JS_RUNNING) {
        vr_quota quota = halt == VR_JS_TOO_SLOW ? VR_QUOTA_SCRIPT_MS : VR_QUOTA_SCRIPT_BYTES;
        vr_warn(log, place, "%s stopped: %s (the limit is %llu %s); mend it, or raise --%s", label.chars,
                halt == VR_JS_TOO_SLOW ? "it ran for too long a time" : "it took too much memory",
                (unsigned long long)engine->graph->quotas.most[quota], vr_quota_describe(quota)->counted,
                vr_quota_describe(quota)->option);
    } else if (!script->host->may_quote(script->node, script->origin)) {
        vr_warn(log, place,
                "%s%s: an error, which is not quoted as the file is not known to be a program; end its name "
                "in .js",
                label.chars, is_stopped ? " not run" : "");
    } else if (newer) {
        vr_warn(log, place, "%s not run: the engine has ECMAScript 5.1, and this line uses %s", label.chars,
                newer);
    } else {
        vr_warn(log, place, "%s%s: %s", label.chars, is_stopped ? " not run" : "", found.message);
    }
}
