/* A command line, parsed, and the commands that it can name. */
#pragma once

#include "vobroute.h"

#define VR_CLI_COUNT_OF(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

typedef enum vr_cli_exit { VR_CLI_DONE = 0, VR_CLI_FAILED = 1, VR_CLI_WRONG_CALL = 2 } vr_cli_exit;

/* The table in flags.c spells and explains them. */
typedef enum vr_cli_flag {
    VR_FLAG_END, /* ends a command's list */
    VR_FLAG_OUTPUT,
    VR_FLAG_FORMAT,
    VR_FLAG_AT,
    VR_FLAG_FROM,
    VR_FLAG_TO,
    VR_FLAG_FPS,
    VR_FLAG_SIZE,
    VR_FLAG_RENDERER,
    VR_FLAG_JOBS,
    VR_FLAG_DURATION,
    VR_FLAG_EXIT_AFTER,
    VR_FLAG_STRICT,
    VR_FLAG_JSON,
    VR_FLAG_TAP,
    VR_FLAG_UPDATE,
    VR_FLAG_GRAPH,
    VR_FLAG_FIELD,
    VR_FLAG_PLOT,
    VR_FLAG_BAKE,
    VR_FLAG_TICKS,
    VR_FLAG_RENDER,
    VR_FLAG_SET,
    VR_FLAG_EVENTS,
    VR_FLAG_LISTEN,
    VR_FLAG_RECORD,
    VR_FLAG_INPUT,
    VR_FLAG_PAGES,
    VR_FLAG_HOLD,
    VR_FLAG_VIEW_ALL,
    VR_FLAG_ROOT, /* every command takes it */
    VR_FLAG_COUNT
} vr_cli_flag;

enum {
    VR_CLI_MOST_LIMITS = 32,
    VR_CLI_MOST_FIELDS = 16,
    VR_CLI_MOST_SETTINGS = 64,
    VR_CLI_MOST_SIDE = 16384
};

typedef struct vr_cli_command vr_cli_command;

typedef struct vr_cli_call {
    const vr_cli_command *command;
    char **files;
    size_t file_count;
    const char *text[VR_FLAG_COUNT];        /* NULL for a flag that was not given; "" for a switch that was */
    double number[VR_FLAG_COUNT];           /* checked; the flag's default if it was not given */
    uint32_t width, height;                 /* of --size; 640 by 480 if it was not given */
    const char *fields[VR_CLI_MOST_FIELDS]; /* each --field or --listen */
    size_t field_count;
    const char *settings[VR_CLI_MOST_SETTINGS]; /* each --set */
    size_t setting_count;
    const char *piped_scene; /* standard input, if a file is "-" */
    size_t piped_size;
    uint64_t limits[VR_CLI_MOST_LIMITS]; /* in the order of vr_limit_at; 0 if not given */
} vr_cli_call;

struct vr_cli_command {
    const char *name;
    const char *operands; /* such as "FILE..." */
    const char *summary;  /* one line */
    const char *details;  /* for its --help, in lines of under 80 characters */
    size_t least_files, most_files;
    vr_cli_flag flags[16];
    vr_cli_exit (*run)(const vr_cli_call *call);
};

extern const vr_cli_command vr_cli_play_command, vr_cli_present_command, vr_cli_render_command,
    vr_cli_test_command, vr_cli_check_command, vr_cli_trace_command, vr_cli_explain_command,
    vr_cli_convert_command, vr_cli_export_command, vr_cli_morph_command, vr_cli_bench_command;

/* A scene to open: a file, or text that stands for one. */
typedef struct vr_cli_source {
    const char *name; /* the path, or what to call the text */
    const char *text; /* NULL to read the file */
    double seconds;   /* after which it is known to stand still; 0 if that is not known */
    bool is_exported;
} vr_cli_source;

/* The bodies of `play` and `render`, which `morph` calls with the scene that it makes. */
vr_cli_exit vr_cli_play(const vr_cli_call *call, vr_cli_source source);
vr_cli_exit vr_cli_render(const vr_cli_call *call, vr_cli_source source);
