#include "io/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { NOT_FOUND_STATUS = 127 };

static int start_filter(const char *const *arguments, int channel, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error != 0)
        return error;
    if (posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) != 0 ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) != 0)
        error = ENOMEM;
    else
        error = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static time_t seconds_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* False if it must be stopped. */
static bool converse(const vr_program_call *call, int channel, vr_buffer *output)
{
    vr_bytes unsent = call->input;
    bool is_sending = true;
    for (time_t deadline = seconds_now() + call->most_seconds; seconds_now() <= deadline;) {
        if (is_sending && unsent.size == 0)
            is_sending = shutdown(channel, SHUT_WR) != 0;
        struct pollfd watch = {channel, (short)(is_sending ? POLLIN | POLLOUT : POLLIN), 0};
        if (poll(&watch, 1, 1000) <= 0)
            continue;
        ssize_t sent =
            unsent.size > 0 ? send(channel, unsent.data, unsent.size, MSG_NOSIGNAL | MSG_DONTWAIT) : 0;
        if (sent > 0)
            unsent = (vr_bytes){unsent.data + sent, unsent.size - (size_t)sent};
        char block[16384];
        ssize_t got = recv(channel, block, sizeof block, MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
            return true;
        vr_buffer_add_bytes(output, block, got > 0 ? (size_t)got : 0);
        if (output->failed || output->length > call->most_bytes)
            return false;
    }
    return false;
}

/* A socket, since writing to a pipe whose reader has ended would send the host a signal. */
vr_program_result vr_run_program(const vr_program_call *call, vr_buffer *output)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return VR_PROGRAM_FAILED;
    pid_t child = 0;
    int error = start_filter(call->arguments, ends[1], &child);
    close(ends[1]);
    bool has_ended = error == 0 && converse(call, ends[0], output);
    close(ends[0]);
    if (error != 0)
        return error == ENOENT ? VR_PROGRAM_MISSING : VR_PROGRAM_FAILED;
    if (!has_ended)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!has_ended || status == 0)
        return has_ended ? VR_PROGRAM_SUCCEEDED : VR_PROGRAM_STOPPED;
    return WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS ? VR_PROGRAM_MISSING
                                                                        : VR_PROGRAM_FAILED;
}
