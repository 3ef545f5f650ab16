#include "window/save_signal.h"

#ifdef __linux__
#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

/* SDL cannot wait on a descriptor, so a thread does, and sends it an event. */
static int wait_for_saves(void *user)
{
    vr_save_signal *signal = user;
    struct pollfd waits[] = {{.fd = signal->notices, .events = POLLIN},
                             {.fd = signal->stop, .events = POLLIN}};
    char notices[4096];
    while ((poll(waits, 2, -1) >= 0 || errno == EINTR) && !waits[1].revents)
        if (read(signal->notices, notices, sizeof notices) > 0 && SDL_AtomicSet(&signal->is_raised, 1) == 0)
            SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    return 0;
}

static bool start_waiting(vr_save_signal *signal)
{
    signal->notices = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    signal->stop = eventfd(0, EFD_CLOEXEC);
    if (signal->notices >= 0 && signal->stop >= 0)
        signal->thread = SDL_CreateThread(wait_for_saves, "saves", signal);
    if (!signal->thread) {
        close(signal->notices);
        close(signal->stop);
    }
    return signal->thread != NULL;
}

/* An editor writes the file and closes it, or else puts another in its place and removes it. */
void vr_save_signal_add(vr_save_signal *signal, const char *path)
{
    if (signal->thread || start_waiting(signal))
        inotify_add_watch(signal->notices, path, IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE_SELF | IN_DELETE_SELF);
}

void vr_save_signal_free(vr_save_signal *signal)
{
    if (!signal->thread)
        return;
    eventfd_write(signal->stop, 1);
    SDL_WaitThread(signal->thread, NULL);
    close(signal->notices);
    close(signal->stop);
    *signal = (vr_save_signal){0};
}
#else
void vr_save_signal_add(vr_save_signal *signal, const char *path)
{
    (void)signal, (void)path;
}

void vr_save_signal_free(vr_save_signal *signal)
{
    (void)signal;
}
#endif

bool vr_save_signal_take(vr_save_signal *signal)
{
    return SDL_AtomicSet(&signal->is_raised, 0) != 0;
}
