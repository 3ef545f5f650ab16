#include "player/flags.h"

#include "api/unpublished.h"
#include "player/guess.h"
#include "player/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef enum value_kind { SWITCH, WORD, NUMBER, WHOLE_NUMBER, SIZE } value_kind;

typedef struct flag_row {
    const char *name, *value;
    value_kind kind;
    const char *help;
    double least, most, initial;
} flag_row;

enum { A_DAY = 86400 };

/* clang-format off */
static const flag_row rows[VR_FLAG_COUNT] = {
    [VR_FLAG_OUTPUT]     = {"output", "OUT", WORD, "the file to write; - for standard output", 0, 0, 0},
    [VR_FLAG_FORMAT]     = {"format", "EXTENSION", WORD, "what to write, if OUT's name does not say", 0, 0, 0},
    [VR_FLAG_AT]         = {"at", "T", NUMBER, "one picture, T seconds after the load", 0, A_DAY, 0},
    [VR_FLAG_FROM]       = {"from", "T", NUMBER, "start T seconds after the load", 0, A_DAY, 0},
    [VR_FLAG_TO]         = {"to", "T", NUMBER, "end T seconds after the load", 0, A_DAY, 0},
    [VR_FLAG_FPS]        = {"fps", "N", NUMBER, "frames a second", 0.001, 10000, 30},
    [VR_FLAG_SIZE]       = {"size", "WxH", SIZE, "the picture's size in pixels", 0, 0, 0},
    [VR_FLAG_RENDERER]   = {"renderer", "NAME", WORD, "auto (default), gl, or cairo, which needs no OpenGL", 0, 0, 0},
    [VR_FLAG_JOBS]       = {"jobs", "N", WHOLE_NUMBER, "threads that draw (default: one for each core)", 1, VR_MOST_JOBS, 0},
    [VR_FLAG_DURATION]   = {"duration", "SECONDS", NUMBER, "of the way from A to B (default 2)", 0.001, A_DAY, 2},
    [VR_FLAG_EXIT_AFTER] = {"exit-after", "SECONDS", NUMBER, "close the window after that long", 0, 1e9, 0},
    [VR_FLAG_STRICT]     = {"strict", "", SWITCH, "make warnings fail too", 0, 0, 0},
    [VR_FLAG_JSON]       = {"json", "", SWITCH, "print JSON", 0, 0, 0},
    [VR_FLAG_TAP]        = {"tap", "", SWITCH, "print TAP, for Automake and prove", 0, 0, 0},
    [VR_FLAG_UPDATE]     = {"update", "", SWITCH, "write the file of each expect-picture", 0, 0, 0},
    [VR_FLAG_GRAPH]      = {"graph", "OUT.dot", WORD, "write the routes as a graph for Graphviz", 0, 0, 0},
    [VR_FLAG_FIELD]      = {"field", "NODE.field", WORD, "only this field; may be given several times", 0, 0, 0},
    [VR_FLAG_PLOT]       = {"plot", "OUT.svg", WORD, "plot each --field over time", 0, 0, 0},
    [VR_FLAG_BAKE]       = {"bake", "", SWITCH, "turn vob transitions into standard nodes", 0, 0, 0},
    [VR_FLAG_TICKS]      = {"ticks", "N", WHOLE_NUMBER, "how many ticks to time (default 60)", 1, 1e7, 60},
    [VR_FLAG_RENDER]     = {"render", "", SWITCH, "draw and time a frame after each tick", 0, 0, 0},
    [VR_FLAG_SET]        = {"set", "NODE.field=VALUE", WORD, "change a field at the load; may be repeated", 0, 0, 0},
    [VR_FLAG_EVENTS]     = {"events", "FILE", WORD, "send its lines of JSON; - for standard input", 0, 0, 0},
    [VR_FLAG_LISTEN]     = {"listen", "NODE.field", WORD, "print its events as JSON; may be repeated", 0, 0, 0},
    [VR_FLAG_RECORD]     = {"record", "TEST", WORD, "write what you do as a .routetest file", 0, 0, 0},
    [VR_FLAG_INPUT]      = {"input", "TEST", WORD, "film what a .routetest file does", 0, 0, 0},
    [VR_FLAG_PAGES]      = {"pages", "", SWITCH, "a page for each scene of the first player", 0, 0, 0},
    [VR_FLAG_HOLD]       = {"hold", "SECONDS", NUMBER, "the rest on each page (default 2)", 0, A_DAY, 2},
    [VR_FLAG_VIEW_ALL]   = {"view-all", "", SWITCH, "frame the whole scene", 0, 0, 0},
    [VR_FLAG_ROOT]       = {"root", "DIR", WORD, "let scenes read only in DIR and the installed data", 0, 0, 0},
};
/* clang-format on */

static const flag_row limit_row = {"", "N", WHOLE_NUMBER, "", 1, 1e15, 0};

const char *vr_cli_flag_name(vr_cli_flag flag)
{
    return rows[flag].name;
}

double vr_cli_number_or(const vr_cli_call *call, vr_cli_flag flag, double otherwise)
{
    return call->text[flag] ? call->number[flag] : otherwise;
}

size_t vr_cli_job_count(const vr_cli_call *call)
{
    return (size_t)vr_cli_number_or(call, VR_FLAG_JOBS, (double)vr_core_count());
}

/* One of the command's own flags, --root, or else a limit. */
typedef struct option {
    const flag_row *row;
    const char *name;
    vr_cli_flag flag;
    size_t limit;
} option;

/* False past the last. */
static bool option_at(const vr_cli_command *command, size_t index, option *found)
{
    size_t own = 0;
    while (own < VR_CLI_COUNT_OF(command->flags) && command->flags[own] != VR_FLAG_END)
        own++;
    if (index < ++own) {
        vr_cli_flag flag = index + 1 < own ? command->flags[index] : VR_FLAG_ROOT;
        *found = (option){&rows[flag], rows[flag].name, flag, 0};
        return true;
    }
    const vr_limit *limit = index - own < VR_CLI_MOST_LIMITS ? vr_limit_at(index - own) : NULL;
    if (limit)
        *found = (option){&limit_row, limit->name, VR_FLAG_END, index - own};
    return limit != NULL;
}

static bool find_option(const vr_cli_command *command, const char *argument, option *found)
{
    bool is_long = argument[1] == '-';
    const char *start = argument + 1 + is_long;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    bool is_output = strcmp(argument, "-o") == 0;

    vr_cli_guess guess = {.typed = name};
    vr_cli_guess_offer(&guess, "help");
    vr_cli_guess_offer(&guess, "version");
    for (size_t i = 0; option_at(command, i, found); i++) {
        if (is_output ? found->flag == VR_FLAG_OUTPUT : is_long && strcmp(name, found->name) == 0)
            return true;
        vr_cli_guess_offer(&guess, found->name);
    }
    const char *dashes = is_long ? "--" : "-";
    if (guess.meant)
        vr_cli_wrong_call(command, "%s has no option %s%s; try --%s", command->name, dashes, name,
                          guess.meant);
    else
        vr_cli_wrong_call(command, "%s has no option %s%s", command->name, dashes, name);
    return false;
}

static bool read_side(const char **text, uint32_t *side)
{
    char *end;
    unsigned long pixels = strtoul(*text, &end, 10);
    bool ok = **text >= '0' && **text <= '9' && pixels >= 1 && pixels <= VR_CLI_MOST_SIDE;
    *text = end;
    *side = (uint32_t)pixels;
    return ok;
}

static vr_cli_exit read_size(vr_cli_call *call, const char *value)
{
    const char *at = value;
    if (read_side(&at, &call->width) && *at++ == 'x' && read_side(&at, &call->height) && !*at)
        return VR_CLI_DONE;
    return vr_cli_wrong_call(call->command,
                             "--size takes a width and a height from 1 to %d, as in 640x480, not \"%s\"",
                             VR_CLI_MOST_SIDE, value);
}

static vr_cli_exit read_flag_number(vr_cli_call *call, const option *given, const char *value)
{
    const flag_row *row = given->row;
    bool whole = row->kind == WHOLE_NUMBER;
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !(number >= row->least && number <= row->most) ||
        (whole && number != floor(number)))
        return vr_cli_wrong_call(call->command, "--%s takes a %snumber from %g to %g, not \"%s\"",
                                 given->name, whole ? "whole " : "", row->least, row->most, value);
    if (given->flag == VR_FLAG_END)
        call->limits[given->limit] = (uint64_t)number;
    else
        call->number[given->flag] = number;
    return VR_CLI_DONE;
}

static vr_cli_exit store_repeated(vr_cli_call *call, const option *given, const char *value)
{
    bool is_setting = given->flag == VR_FLAG_SET;
    size_t *count = is_setting ? &call->setting_count : &call->field_count;
    size_t most = is_setting ? VR_CLI_MOST_SETTINGS : VR_CLI_MOST_FIELDS,
           name = strcspn(value, is_setting ? "=" : "");
    if (*count == most)
        return vr_cli_wrong_call(call->command, "--%s can be given %zu times at most", given->name, most);
    if (!memchr(value, '.', name) || (is_setting && !value[name]))
        return vr_cli_wrong_call(call->command, "--%s takes %s, not \"%s\"", given->name, given->row->value,
                                 value);
    (is_setting ? call->settings : call->fields)[(*count)++] = value;
    return VR_CLI_DONE;
}

static vr_cli_exit store_flag(vr_cli_call *call, const option *given, const char *value)
{
    value_kind kind = given->row->kind;
    if (kind == SWITCH && value)
        return vr_cli_wrong_call(call->command, "--%s takes no value", given->name);
    if (kind != SWITCH && (!value || !*value))
        return vr_cli_wrong_call(call->command, "--%s needs a value: --%s %s", given->name, given->name,
                                 given->row->value);
    if (given->flag != VR_FLAG_END)
        call->text[given->flag] = value ? value : "";
    if (value &&
        (given->flag == VR_FLAG_FIELD || given->flag == VR_FLAG_LISTEN || given->flag == VR_FLAG_SET))
        return store_repeated(call, given, value);
    struct stat status;
    if (given->flag == VR_FLAG_ROOT && value && (stat(value, &status) != 0 || !S_ISDIR(status.st_mode)))
        return vr_cli_wrong_call(call->command, "--root takes a folder, and \"%s\" is none", value);
    if (given->flag == VR_FLAG_RENDERER && value && strcmp(value, "auto") != 0 && strcmp(value, "gl") != 0 &&
        strcmp(value, "cairo") != 0)
        return vr_cli_wrong_call(call->command, "--renderer takes auto, gl or cairo, not \"%s\"", value);
    if (kind == SWITCH || kind == WORD)
        return VR_CLI_DONE;
    return kind == SIZE ? read_size(call, value) : read_flag_number(call, given, value);
}

static vr_cli_exit count_files(const vr_cli_call *call)
{
    const vr_cli_command *command = call->command;
    if (call->file_count < command->least_files)
        return vr_cli_wrong_call(command, "a file is missing: vobroute %s %s", command->name,
                                 command->operands);
    if (call->file_count > command->most_files)
        return vr_cli_wrong_call(command, "\"%s\" is one file too many: vobroute %s %s",
                                 call->files[command->most_files], command->name, command->operands);
    return VR_CLI_DONE;
}

vr_cli_exit vr_cli_parse(vr_cli_call *call, char **arguments, size_t count)
{
    call->files = arguments;
    call->width = 640;
    call->height = 480;
    for (size_t flag = 0; flag < VR_FLAG_COUNT; flag++)
        call->number[flag] = rows[flag].initial;

    bool only_files = false;
    for (size_t i = 0; i < count; i++) {
        char *argument = arguments[i];
        if (only_files || argument[0] != '-' || !argument[1]) {
            call->files[call->file_count++] = argument;
            continue;
        }
        only_files = strcmp(argument, "--") == 0;
        if (only_files)
            continue;

        option given;
        if (!find_option(call->command, argument, &given))
            return VR_CLI_WRONG_CALL;
        const char *value = strchr(argument, '=');
        if (value)
            value++;
        else if (given.row->kind != SWITCH && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0)
            value = arguments[++i];
        if (store_flag(call, &given, value) != VR_CLI_DONE)
            return VR_CLI_WRONG_CALL;
    }
    return count_files(call);
}

void vr_cli_print_command_help(const vr_cli_command *command)
{
    printf("Usage: vobroute %s %s [OPTION...]\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->details);
    printf("  %-22s %s\n", "-h, --help", "print this");
    option each;
    for (size_t i = 0; option_at(command, i, &each); i++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "%s--%s %s", each.flag == VR_FLAG_OUTPUT ? "-o, " : "", each.name,
                 each.row->value);
        if (each.flag != VR_FLAG_END) {
            printf("  %-22s %s\n", spelling, each.row->help);
            continue;
        }
        const vr_limit *limit = vr_limit_at(each.limit);
        printf("%s  %-22s %s (%llu)\n", each.limit == 0 ? "\nLimits, with their defaults:\n" : "", spelling,
               limit->counts, (unsigned long long)limit->initial);
    }
}
