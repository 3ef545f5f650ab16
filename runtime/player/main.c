/* Finds the command, reads its arguments and runs it. */
#include "player/data_folder.h"
#include "player/flags.h"
#include "player/guess.h"
#include "player/print.h"
#include "player/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const vr_cli_command *const commands[] = {
    &vr_cli_play_command,   &vr_cli_present_command, &vr_cli_render_command,  &vr_cli_test_command,
    &vr_cli_check_command,  &vr_cli_trace_command,   &vr_cli_explain_command, &vr_cli_convert_command,
    &vr_cli_export_command, &vr_cli_morph_command,   &vr_cli_bench_command,
};

static void print_help(FILE *out)
{
    fputs("Usage: vobroute [COMMAND] FILE [OPTION...]\n\n"
          "Plays, renders and tests X3D and VRML scenes. With no command it plays the file.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < VR_CLI_COUNT_OF(commands); i++)
        fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n\"vobroute COMMAND --help\" lists a command's options; --version prints the version.\n"
          "Exit status: 0 done, 1 the input is at fault, 2 a wrong call.\n",
          out);
    char data_folder[PATH_MAX];
    vr_cli_find_data_folder(data_folder);
    vr_cli_print(out, "A FILE named examples/NAME is also sought in %s.", data_folder);
}

static const vr_cli_command *find_command(const char *name)
{
    for (size_t i = 0; i < VR_CLI_COUNT_OF(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

static vr_cli_exit no_such_command(const char *name)
{
    vr_cli_guess guess = {.typed = name};
    vr_cli_guess_offer(&guess, "help");
    for (size_t i = 0; i < VR_CLI_COUNT_OF(commands); i++)
        vr_cli_guess_offer(&guess, commands[i]->name);
    if (guess.meant)
        return vr_cli_wrong_call(NULL, "there is no command or file \"%s\"; try \"%s\"", name, guess.meant);
    return vr_cli_wrong_call(NULL, "there is no command or file \"%s\"", name);
}

static bool has_switch(char *const *arguments, size_t count, const char *spelling)
{
    for (size_t i = 0; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], spelling) == 0)
            return true;
    return false;
}

/* The installed example of that name, for the caller to free, if the path leads to no file from here. */
static char *find_example(const char *path)
{
    bool is_in_examples =
        strcmp(path, "examples") == 0 || strncmp(path, "examples/", strlen("examples/")) == 0;
    if (!is_in_examples || access(path, F_OK) == 0)
        return NULL;
    char data_folder[PATH_MAX];
    char example[PATH_MAX];
    vr_cli_find_data_folder(data_folder);
    bool fits = snprintf(example, sizeof example, "%s/%s", data_folder, path) < (int)sizeof example;
    return fits && access(example, F_OK) == 0 ? strdup(example) : NULL;
}

/* A scene on standard input is read at once, since the window may load it again. */
static vr_cli_exit run_with_piped_scene(vr_cli_call *call)
{
    bool is_piped = false;
    for (size_t i = 0; i < call->file_count && call->command != &vr_cli_test_command; i++)
        is_piped |= strcmp(call->files[i], "-") == 0;
    if (!is_piped)
        return call->command->run(call);
    if (call->file_count > 1)
        return vr_cli_wrong_call(call->command,
                                 "- stands for a scene on standard input only as the one FILE");
    if ((call->text[VR_FLAG_EVENTS] && strcmp(call->text[VR_FLAG_EVENTS], "-") == 0) ||
        (call->text[VR_FLAG_INPUT] && strcmp(call->text[VR_FLAG_INPUT], "-") == 0))
        return vr_cli_wrong_call(
            call->command,
            "standard input cannot be both the scene and its input; use a file or a named pipe for one");
    uint64_t most = 0;
    for (size_t i = 0; vr_limit_at(i); i++)
        if (strcmp(vr_limit_at(i)->name, "max-bytes") == 0)
            most = call->limits[i] ? call->limits[i] : vr_limit_at(i)->initial;
    char *scene = vr_cli_read_whole("-", most, "if that is meant, raise --max-bytes", &call->piped_size);
    call->piped_scene = scene;
    vr_cli_exit status = scene ? call->command->run(call) : VR_CLI_FAILED;
    free(scene);
    return status;
}

static vr_cli_exit run_command(vr_cli_call *call)
{
    char **examples = calloc(call->file_count, sizeof *examples);
    if (!examples)
        return vr_cli_fail("out of memory");
    for (size_t i = 0; i < call->file_count; i++) {
        examples[i] = find_example(call->files[i]);
        if (examples[i])
            call->files[i] = examples[i];
    }
    vr_cli_exit status = run_with_piped_scene(call);
    for (size_t i = 0; i < call->file_count; i++)
        free(examples[i]);
    free(examples);
    return status;
}

static vr_cli_exit run_arguments(char **arguments, size_t count)
{
    if (count == 0) {
        print_help(stderr);
        return VR_CLI_WRONG_CALL;
    }
    bool asks_help = strcmp(arguments[0], "help") == 0;
    arguments += asks_help;
    count -= asks_help;
    const char *first = count > 0 ? arguments[0] : "-h";
    const vr_cli_command *command = find_command(first);
    if (!command && first[0] != '-' && !strpbrk(first, "./") && access(first, F_OK) != 0)
        return no_such_command(first);

    if (asks_help || has_switch(arguments, count, "--help") || has_switch(arguments, count, "-h")) {
        if (command)
            vr_cli_print_command_help(command);
        else
            print_help(stdout);
        return VR_CLI_DONE;
    }
    if (has_switch(arguments, count, "--version")) {
        printf("vobroute %s\n", vr_library_version());
        return VR_CLI_DONE;
    }

    for (size_t i = 1; !command && i < count; i++)
        if (find_command(arguments[i]) && access(arguments[i], F_OK) != 0)
            return vr_cli_wrong_call(find_command(arguments[i]), "the command comes first: vobroute %s ...",
                                     arguments[i]);

    vr_cli_call call = {.command = command ? command : &vr_cli_play_command};
    size_t skipped = command != NULL;
    vr_cli_exit status = vr_cli_parse(&call, arguments + skipped, count - skipped);
    return status == VR_CLI_DONE ? run_command(&call) : status;
}

/* A file that got the number of a closed stream would be taken for that stream, here and in ffmpeg. Each gets
 * /dev/null for reading, so that a write to it still fails. */
static void fill_closed_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

int main(int argc, char **argv)
{
    fill_closed_streams();
    /* A reader that has gone ends us quietly; a file that may not grow is an error like a full disk. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

    vr_cli_exit status = run_arguments(argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
    if (fflush(stdout) != 0 || ferror(stdout))
        status = vr_cli_fail("cannot write to standard output: %s", strerror(errno));
    return (int)status;
}
