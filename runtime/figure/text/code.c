/* Colours code by its syntax, through the program `highlight`. */
#include "field/css_color.h"
#include "figure/answers.h"
#include "figure/text/rich_text.h"
#include "io/program.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SECONDS = 10, MOST_BYTES = 64 << 20, LONGEST_NAME = 24 };
/* An answer has a digit for the token of each byte, or else is one of these. */
#define MISSING "?missing"
#define UNKNOWN "?unknown"

static vr_token_kind token_of_class(const char *name)
{
    static const char *const classes[VR_TOKEN_KIND_COUNT] = {
        [VR_TOKEN_PLAIN] = "",           [VR_TOKEN_KEYWORD] = "kwa",    [VR_TOKEN_TYPE] = "kwb kwc",
        [VR_TOKEN_NAME] = "kwd kwe kwf", [VR_TOKEN_NUMBER] = "num esc", [VR_TOKEN_STRING] = "str pps ipl sng",
        [VR_TOKEN_COMMENT] = "com slc",  [VR_TOKEN_DIRECTIVE] = "ppc"};
    char three[4];
    snprintf(three, sizeof three, "%.3s", name);
    for (vr_token_kind token = VR_TOKEN_PLAIN; token < VR_TOKEN_KIND_COUNT; token++)
        if (strstr(classes[token], three))
            return token;
    return VR_TOKEN_PLAIN;
}

/* Its HTML has the code in spans, with entities for single bytes. It may trim the ends of lines. */
static void read_tokens(const char *html, const char *code, vr_buffer *tokens)
{
    static const char opening[] = "<span class=\"hl ";
    vr_token_kind token = VR_TOKEN_PLAIN;
    for (const char *at = html; *code; code++) {
        for (; *at == '<'; at += strcspn(at, ">"), at += *at == '>')
            token = strncmp(at, opening, strlen(opening)) == 0 ? token_of_class(at + strlen(opening))
                                                               : VR_TOKEN_PLAIN;
        vr_buffer_add_bytes(tokens, &(char){(char)('0' + token)}, 1);
        if (*at == '&')
            at += strcspn(at, ";");
        at += *at && (*at != '\n' || *code == '\n');
    }
}

/* `highlight` would read a name with a slash as a file, and run that. */
static bool is_language_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+#_-");
    return !name[length] && length <= LONGEST_NAME;
}

static const char *ask_highlight(vr_answers *answers, const char *question, const char *language,
                                 const char *code)
{
    static const char *const aliases[][2] = {{"c++", "cpp"},       {"c#", "csharp"}, {"javascript", "js"},
                                             {"typescript", "ts"}, {"shell", "sh"},  {"x3d", "xml"},
                                             {"text", "txt"}};
    char syntax[LONGEST_NAME + 16];
    for (size_t i = 0; i < VR_COUNT_OF(aliases); i++)
        language = vr_same_letters(language, aliases[i][0]) ? aliases[i][1] : language;
    snprintf(syntax, sizeof syntax, "--syntax=%s", language);
    for (char *at = syntax; *at; at++)
        *at = vr_lower_case(*at);
    const char *const arguments[] = {"highlight",        syntax, "--out-format=html", "--fragment",
                                     "--encoding=utf-8", NULL};
    vr_buffer html = {0}, tokens = {0};
    vr_program_result result =
        vr_run_program(&(vr_program_call){arguments, vr_string_bytes(code), MOST_SECONDS, MOST_BYTES}, &html);
    if (result == VR_PROGRAM_SUCCEEDED)
        read_tokens(vr_buffer_chars(&html), code, &tokens);
    else
        vr_buffer_add(&tokens, result == VR_PROGRAM_MISSING ? MISSING : UNKNOWN);
    const char *answer = tokens.failed ? NULL
                                       : vr_answers_put(answers, question, vr_buffer_chars(&tokens),
                                                        result == VR_PROGRAM_SUCCEEDED);
    vr_buffer_free(&html);
    vr_buffer_free(&tokens);
    return answer;
}

void vr_color_code(const vr_figure_job *job, vr_rich_text *rich, size_t start, const char *language)
{
    if (rich->failed || start == rich->text.length)
        return;
    const char *code = rich->text.chars + start;
    vr_buffer question = {0};
    vr_buffer_format(&question, "code %s\n%s", language, code);
    const char *answer = !is_language_name(language) ? UNKNOWN
                         : question.failed           ? NULL
                                                     : vr_answers_get(job->answers, question.chars);
    if (!answer && !question.failed)
        answer = ask_highlight(job->answers, question.chars, language, code);
    vr_buffer_free(&question);
    rich->failed = !answer;
    if (answer && strcmp(answer, MISSING) == 0)
        vr_figure_warn(job, "its code is not coloured; for that, install the package highlight");
    else if (answer && strcmp(answer, UNKNOWN) == 0)
        vr_figure_warn(job,
                       "the language \"%.40s\" is unknown, so its code is not coloured; \"highlight "
                       "--list-scripts=langs\" lists those that are known",
                       language);
    for (size_t i = 0; answer && code[i] && answer[i] >= '0' && answer[i] < '0' + VR_TOKEN_KIND_COUNT; i++)
        rich->styles.items[start + i].token = (uint8_t)(answer[i] - '0');
}

vr_vec4 vr_token_color(vr_token_kind token, vr_vec4 plain)
{
    static const uint32_t colors[VR_TOKEN_KIND_COUNT][2] = {
        [VR_TOKEN_KEYWORD] = {0x9C27B0, 0xD79BFF},  [VR_TOKEN_TYPE] = {0x00796B, 0x5FD7C4},
        [VR_TOKEN_NAME] = {0x1A5FC8, 0x82B8FF},     [VR_TOKEN_NUMBER] = {0xB85000, 0xFFB36B},
        [VR_TOKEN_STRING] = {0x2E7D1F, 0xA6DC82},   [VR_TOKEN_COMMENT] = {0x6E7681, 0x8E99A8},
        [VR_TOKEN_DIRECTIVE] = {0xC2185B, 0xFF8FAB}};
    if (token == VR_TOKEN_PLAIN)
        return plain;
    uint32_t rgb = colors[token][0.3f * plain.x + 0.6f * plain.y + 0.1f * plain.z > 0.5f];
    return vr_color_of_rgb(rgb, plain.w);
}

static bool is_in_name(char c)
{
    return vr_is_letter(c) || vr_is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

bool vr_starts_token(const char *text, size_t at)
{
    static const char *const operators[] = {
        "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "|=", "&=", ":=", "&&",
        "||", "++", "--", "<<", ">>", "->", "=>", "::", "**", "//", "/*", "*/"};
    if (at == 0)
        return true;
    const char *before = text + at - 1;
    for (size_t i = 0; i < VR_COUNT_OF(operators); i++)
        if (before[0] == operators[i][0] && before[1] == operators[i][1])
            return false;
    bool is_in_decimal = (before[1] == '.' && vr_is_digit(before[0]) && vr_is_digit(before[2])) ||
                         (before[0] == '.' && at > 1 && vr_is_digit(before[-1]) && vr_is_digit(before[1]));
    return !is_in_decimal && !(is_in_name(before[0]) && is_in_name(before[1]));
}
