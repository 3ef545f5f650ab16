/* `vobroute test`: finds route tests, runs them and counts. */
#include "player/output.h"
#include "player/print.h"
#include "player/routetest/routetest.h"
#include "player/whole_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_TEST_BYTES = 64 << 20, MOST_TICKS = 100000000 };

typedef struct tally {
    vr_cli_suite suite;
    bool is_tap;
    size_t passed, failed;
} tally;

/* In TAP a # would start a directive, such as SKIP. */
static void put_tap_name(const char *path)
{
    char *name = strdup(path);
    for (char *part = name, *hash = NULL; part; part = hash ? hash + 1 : NULL) {
        hash = strchr(part, '#');
        if (hash)
            *hash = '\0';
        vr_cli_put_plain(stdout, part);
        fputs(hash ? "\\x23" : "\n", stdout);
    }
    free(name);
}

static void count_result(tally *all, const char *path, bool passed)
{
    *(passed ? &all->passed : &all->failed) += 1;
    if (all->is_tap) {
        printf("%sok %zu - ", passed ? "" : "not ", all->passed + all->failed);
        put_tap_name(path);
    }
    fflush(stdout);
}

static void count_unreadable(tally *all, const char *path, int error)
{
    vr_cli_print(stdout, "%s%s: cannot read it: %s", all->suite.margin, path, strerror(error));
    count_result(all, path, false);
}

/* 0, or the error's number. */
static int copy_file(const char *path, FILE *to)
{
    FILE *from = fopen(path, "rb");
    if (!from)
        return errno;
    size_t size;
    int error = vr_cli_copy_stream(from, to, MOST_TEST_BYTES, &size);
    fclose(from);
    return error ? error : size > MOST_TEST_BYTES ? EFBIG : 0;
}

static void run_file(tally *all, const char *path)
{
    vr_cli_memory_stream text;
    int error = ENOMEM;
    if (vr_cli_memory_stream_open(&text)) {
        error = copy_file(path, text.stream);
        error = vr_cli_memory_stream_close(&text) ? error : ENOMEM;
    }
    if (error)
        count_unreadable(all, path, error);
    else
        count_result(all, path, vr_cli_run_route_test(&all->suite, path, text.bytes, text.size));
    free(text.bytes);
}

static bool is_test_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".routetest") == 0;
}

static void run_folder(tally *all, const char *folder);

/* A link to a folder is not followed, as it may lead in a circle. */
static void run_entry(tally *all, const char *folder, const char *name)
{
    size_t length = strlen(folder);
    size_t size = length + strlen(name) + 2;
    char *path = malloc(size);
    if (!path) {
        count_unreadable(all, folder, ENOMEM);
        return;
    }
    snprintf(path, size, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        run_folder(all, path);
    else if (is_test_name(name) && !vr_cli_is_stream(path))
        run_file(all, path);
    free(path);
}

static void run_folder(tally *all, const char *folder)
{
    struct dirent **entries;
    int entry_count = scandir(folder, &entries, NULL, alphasort);
    if (entry_count < 0) {
        count_unreadable(all, folder, errno);
        return;
    }
    for (int i = 0; i < entry_count; i++) {
        if (entries[i]->d_name[0] != '.')
            run_entry(all, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

static vr_cli_exit run(const vr_cli_call *call)
{
    struct stat status;
    for (size_t i = 0; i < call->file_count; i++)
        if (stat(call->files[i], &status) != 0)
            return vr_cli_wrong_call(call->command, "cannot find %s: %s", call->files[i], strerror(errno));

    tally all = {.is_tap = call->text[VR_FLAG_TAP] != NULL};
    all.suite = (vr_cli_suite){
        .call = call, .out = stdout, .margin = all.is_tap ? "# " : "", .most_ticks = MOST_TICKS};
    for (size_t i = 0; i < call->file_count; i++) {
        if (stat(call->files[i], &status) == 0 && S_ISDIR(status.st_mode))
            run_folder(&all, call->files[i]);
        else
            run_file(&all, call->files[i]);
    }
    vr_offscreen_free(all.suite.offscreen);
    if (all.passed + all.failed == 0)
        return vr_cli_wrong_call(call->command, "there is no .routetest file in %s", call->files[0]);
    if (all.is_tap)
        printf("1..%zu\n", all.passed + all.failed);
    printf("%s%zu passed, %zu failed\n", all.suite.margin, all.passed, all.failed);
    return all.failed == 0 ? VR_CLI_DONE : VR_CLI_FAILED;
}

const vr_cli_command vr_cli_test_command = {
    .name = "test",
    .operands = "PATH...",
    .summary = "run route tests",
    .details = "Runs route tests: files, and the *.routetest files in folders. A test drives a\n"
               "scene on a virtual clock, one command a line:\n\n"
               "  clock SECONDS    viewport W H    load FILE    load-fails FILE \"TEXT\"\n"
               "  at T    run T HZ    send NODE.field VALUE\n"
               "  pointer move|press|release X Y    key press|release K\n"
               "  pointer leave    camera orbit|look|pan X Y    camera zoom X Y FACTOR\n"
               "  expect NODE.field VALUE [within E]    expect-events NODE.field N\n"
               "  expect-warning \"TEXT\"    expect-no-warnings\n"
               "  expect-pixel X Y R G B [within E]    expect-match NODE PATH HOW\n"
               "  expect-point NODE PATH x y z -> X Y Z [within E]\n"
               "  expect-opacity NODE PATH A [within E]    expect-text NODE PATH \"TEXT\"\n"
               "  expect-bounds NODE PATH x0 y0 x1 y1 [within E]\n"
               "  expect-picture FILE [within E]",
    .least_files = 1,
    .most_files = SIZE_MAX,
    .flags = {VR_FLAG_TAP, VR_FLAG_UPDATE},
    .run = run,
};
