#include "player/print.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

/* C0, DEL and C1, the line separators, and the marks that reorder the text after them. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

/* `escape` writes the control characters, and those in `special`. */
static void put_escaped(FILE *out, const char *text, const char *special, void (*escape)(FILE *, uint32_t))
{
    const char *unwritten = text;
    while (*text) {
        ucs4_t code = 0;
        int length = u8_strmbtouc(&code, (const uint8_t *)text);
        const char *next = text + (length > 0 ? length : 1);
        if (length <= 0 || is_control(code) || (code < 0x80 && *special && strchr(special, *text))) {
            fwrite(unwritten, 1, (size_t)(text - unwritten), out);
            if (length > 0)
                escape(out, code);
            else
                fputs("\xEF\xBF\xBD", out);
            unwritten = next;
        }
        text = next;
    }
    fwrite(unwritten, 1, (size_t)(text - unwritten), out);
}

static void escape_plain(FILE *out, uint32_t code)
{
    if (code == '\n' || code == '\t')
        fputs(code == '\n' ? "\\n" : "\\t", out);
    else
        fprintf(out, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
}

static void escape_quoted(FILE *out, uint32_t code)
{
    if (code == '"' || code == '\\')
        fprintf(out, "\\%c", (char)code);
    else
        fprintf(out, "\\u%04x", code);
}

static void escape_xml(FILE *out, uint32_t code)
{
    if (is_control(code))
        escape_plain(out, code);
    else
        fprintf(out, "&#%u;", code);
}

/* Graphviz reads entities in labels, and a backslash starts an escape of its own. */
static void escape_dot(FILE *out, uint32_t code)
{
    if (code == '&') {
        fputs("&amp;", out);
        return;
    }
    fputc('\\', out);
    if (is_control(code))
        escape_plain(out, code);
    else
        fputc((int)code, out);
}

void vr_cli_put_plain(FILE *out, const char *text)
{
    put_escaped(out, text, "", escape_plain);
}

void vr_cli_put_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    put_escaped(out, text, "\"\\", escape_quoted);
    fputc('"', out);
}

void vr_cli_put_json_text(FILE *out, const char *json)
{
    put_escaped(out, json, "", escape_quoted);
}

void vr_cli_put_dot(FILE *out, const char *text)
{
    put_escaped(out, text, "\"\\&", escape_dot);
}

void vr_cli_put_xml(FILE *out, const char *text)
{
    put_escaped(out, text, "\"'<>&", escape_xml);
}

void vr_cli_vprint(FILE *out, const char *format, va_list arguments)
{
    char line[8192];
    int length = vsnprintf(line, sizeof line, format, arguments);
    vr_cli_put_plain(out, length < 0 ? "" : line);
    fputs(length >= (int)sizeof line ? "...\n" : "\n", out);
}

void vr_cli_print(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vr_cli_vprint(out, format, arguments);
    va_end(arguments);
}

const char *vr_cli_severity_name(vr_severity severity)
{
    return severity == VR_ERROR ? "error" : severity == VR_WARNING ? "warning" : "note";
}

void vr_cli_put_diagnostic(FILE *out, const vr_diagnostic *diagnostic)
{
    vr_origin origin = diagnostic->origin;
    vr_cli_put_plain(out, *origin.file ? origin.file : "vobroute");
    if (origin.line > 0)
        fprintf(out, ":%u:%u", origin.line, origin.column > 0 ? origin.column : 1);
    fprintf(out, ": %s: ", vr_cli_severity_name(diagnostic->severity));
    vr_cli_put_plain(out, diagnostic->message);
    fputc('\n', out);
}

void vr_cli_report(const vr_diagnostic *diagnostic, void *user)
{
    (void)user;
    fflush(stdout);
    vr_cli_put_diagnostic(stderr, diagnostic);
}

void vr_cli_report_errors(const vr_diagnostic *diagnostic, void *user)
{
    if (diagnostic->severity == VR_ERROR)
        vr_cli_report(diagnostic, user);
}

static void print_error(const char *format, va_list arguments) VR_CLI_PRINTF(1, 0);
static void print_error(const char *format, va_list arguments)
{
    fflush(stdout);
    fputs("vobroute: error: ", stderr);
    vr_cli_vprint(stderr, format, arguments);
}

vr_cli_exit vr_cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return VR_CLI_FAILED;
}

vr_cli_exit vr_cli_wrong_call(const vr_cli_command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    fprintf(stderr, "See \"vobroute %s%s--help\".\n", command ? command->name : "", command ? " " : "");
    return VR_CLI_WRONG_CALL;
}
