#include "player/output.h"

#include "player/print.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static bool cannot_write(const char *path, int error)
{
    vr_cli_fail("cannot write %s: %s%s", path, strerror(error),
                error == ENOENT ? "; make its folder first" : "");
    return false;
}

bool vr_cli_is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool vr_cli_is_stream(const char *path)
{
    /* These links stand for open descriptors, even where they lead to a regular file. */
    bool is_descriptor = strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
                         strncmp(path, "/proc/self/fd/", 14) == 0;
    struct stat status;
    return vr_cli_is_standard_output(path) || is_descriptor ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

char *vr_cli_path_beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    int folder = slash && name[0] != '/' ? (int)(slash - path) + 1 : 0;
    size_t size = (size_t)folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder, path, name);
    return joined;
}

/* Unlike realpath, this also takes a file that is not there yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);
    for (int hops = 0; current && hops < MOST_LINKS; hops++) {
        char link[PATH_MAX];
        ssize_t length = readlink(current, link, sizeof link - 1);
        if (length < 0)
            return current;
        link[length] = '\0';
        char *next = vr_cli_path_beside(current, link);
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

/* The permissions that the file has, or would get. False if it may not be replaced. */
static bool find_mode(const char *target, mode_t *mode)
{
    struct stat status;
    if (stat(target, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        *mode = 0666 & ~mask;
        return true;
    }
    *mode = status.st_mode & 0777;
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && access(target, W_OK) == 0;
}

static void hold_signals(vr_cli_output *output)
{
    for (size_t i = 0; i < VR_CLI_COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&output->held, ending_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &output->held, NULL);
}

static void release_output(vr_cli_output *output)
{
    free(output->target);
    free(output->temporary);
    output->target = output->temporary = NULL;
    pthread_sigmask(SIG_SETMASK, &output->mask_before, NULL);
}

static int open_temporary(vr_cli_output *output)
{
    mode_t mode;
    output->target = follow_links(output->path);
    if (!output->target || !find_mode(output->target, &mode))
        return -1;
    output->temporary = vr_cli_path_beside(output->target, ".vobroute-XXXXXX");
    if (!output->temporary)
        return -1;
    hold_signals(output);
    int descriptor = mkstemp(output->temporary);
    if (descriptor >= 0)
        fchmod(descriptor, mode); /* some file systems keep no permissions */
    return descriptor;
}

bool vr_cli_output_open(vr_cli_output *output, const char *path)
{
    *output = (vr_cli_output){.path = path};
    sigemptyset(&output->held);
    pthread_sigmask(SIG_BLOCK, NULL, &output->mask_before);
    fflush(stdout);
    if (vr_cli_is_standard_output(path))
        output->descriptor = dup(STDOUT_FILENO);
    else if (vr_cli_is_stream(path))
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_NOCTTY);
    else
        output->descriptor = open_temporary(output);
    if (output->descriptor >= 0)
        return true;
    int error = errno;
    release_output(output);
    return cannot_write(path, error);
}

bool vr_cli_output_is_interrupted(const vr_cli_output *output)
{
    sigset_t waiting;
    sigpending(&waiting);
    for (size_t i = 0; i < VR_CLI_COUNT_OF(ending_signals); i++)
        if (sigismember(&waiting, ending_signals[i]) && sigismember(&output->held, ending_signals[i]))
            return true;
    return false;
}

bool vr_cli_output_close(vr_cli_output *output, bool whole)
{
    int error = 0;
    /* The new bytes reach the disk before any old ones are given up. */
    if (whole && output->target && access(output->target, F_OK) == 0 && fsync(output->descriptor) != 0 &&
        errno != EINVAL)
        error = errno;
    if (close(output->descriptor) != 0 && whole)
        error = errno;
    whole = whole && !vr_cli_output_is_interrupted(output);
    if (output->temporary) {
        if (whole && !error && rename(output->temporary, output->target) != 0)
            error = errno;
        if (!whole || error)
            unlink(output->temporary);
    }
    release_output(output);
    return error ? cannot_write(output->path, error) : whole;
}

bool vr_cli_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool vr_cli_output_takes_binary(const vr_cli_output *output)
{
    bool is_terminal = isatty(output->descriptor);
    if (is_terminal)
        vr_cli_fail("a picture cannot be shown on a terminal; give -o a file, or redirect the output");
    return !is_terminal;
}

/* A scene's strings may hold escape sequences, which a terminal would obey. */
static bool write_to_terminal(const vr_cli_output *output, const char *bytes, size_t size)
{
    if (memchr(bytes, '\0', size))
        return vr_cli_output_takes_binary(output);
    vr_cli_memory_stream plain;
    char *text = strndup(bytes, size);
    if (!text || !vr_cli_memory_stream_open(&plain)) {
        free(text);
        return cannot_write(output->path, ENOMEM);
    }
    for (char *rest = text; rest;) {
        vr_cli_put_plain(plain.stream, strsep(&rest, "\n"));
        fputs(rest ? "\n" : "", plain.stream);
    }
    bool written =
        vr_cli_memory_stream_close(&plain) &&
        (vr_cli_write_all(output->descriptor, plain.bytes, plain.size) || cannot_write(output->path, errno));
    free(plain.bytes);
    free(text);
    return written;
}

bool vr_cli_save(const char *path, const void *bytes, size_t size)
{
    vr_cli_output output;
    if (!vr_cli_output_open(&output, path))
        return false;
    bool whole = isatty(output.descriptor)
                     ? write_to_terminal(&output, bytes, size)
                     : vr_cli_write_all(output.descriptor, bytes, size) || cannot_write(path, errno);
    return vr_cli_output_close(&output, whole);
}

bool vr_cli_memory_stream_open(vr_cli_memory_stream *memory)
{
    *memory = (vr_cli_memory_stream){0};
    memory->stream = open_memstream(&memory->bytes, &memory->size);
    if (!memory->stream)
        vr_cli_fail("out of memory");
    return memory->stream != NULL;
}

bool vr_cli_memory_stream_close(vr_cli_memory_stream *memory)
{
    bool failed = ferror(memory->stream);
    if (fclose(memory->stream) == 0 && !failed && memory->bytes)
        return true;
    free(memory->bytes);
    memory->bytes = NULL;
    vr_cli_fail("out of memory");
    return false;
}

bool vr_cli_memory_stream_finish(vr_cli_memory_stream *memory, bool whole, const char *path)
{
    bool saved =
        vr_cli_memory_stream_close(memory) && whole && vr_cli_save(path, memory->bytes, memory->size);
    free(memory->bytes);
    return saved;
}

bool vr_cli_choose_format(const vr_cli_call *call, const char *const *extensions, size_t *chosen)
{
    const char *path = call->text[VR_FLAG_OUTPUT];
    if (!path) {
        vr_cli_wrong_call(call->command, "say where to write, as in -o out.%s", extensions[0]);
        return false;
    }
    const char *dot = strrchr(path, '.');
    const char *format = call->text[VR_FLAG_FORMAT];
    const char *wanted = format ? format : dot ? dot + 1 : "";
    char known[128] = "";
    for (*chosen = 0; extensions[*chosen]; ++*chosen) {
        if (strcasecmp(wanted, extensions[*chosen]) == 0)
            return true;
        size_t used = strlen(known);
        const char *joint = *chosen == 0 ? "" : extensions[*chosen + 1] ? ", " : " or ";
        snprintf(known + used, sizeof known - used, "%s%s%s", joint, format ? "" : ".", extensions[*chosen]);
    }
    *chosen = 0;
    if (format)
        vr_cli_wrong_call(call->command, "--format takes %s, not \"%s\"", known, format);
    else if (vr_cli_is_stream(path))
        return true;
    else
        vr_cli_wrong_call(call->command, "cannot tell what to write to %s; end its name in %s", path, known);
    return false;
}
