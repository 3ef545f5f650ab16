#include "window/file_watch.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_IN_ONE_POLL = 64 };

static const double usual_wait = 0.25, wait_after_change = 0.05, wait_after_signal = 0.003;
static const double longest_save = 1; /* a log that a program appends to never rests */

static uint64_t stamp_of(const char *path)
{
    struct stat file;
    if (!path || stat(path, &file) != 0)
        return 0;
    const uint64_t parts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                              (uint64_t)file.st_mtim.tv_nsec};
    uint64_t stamp = 1;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        stamp = stamp * 0x9E3779B97F4A7C15U + parts[i];
    return stamp;
}

/* A running scene may load more files. Those that find no memory are not watched. */
static void add_new_files(vr_file_watch *watch, const vr_world *world)
{
    size_t count = watch->count;
    while (vr_world_file_at(world, count))
        count++;
    vr_watched_file *files = count > watch->count ? realloc(watch->files, count * sizeof *files) : NULL;
    if (!files)
        return;
    watch->files = files;
    for (; watch->count < count; watch->count++) {
        const char *path = vr_world_file_at(world, watch->count);
        if (watch->count < MOST_IN_ONE_POLL)
            vr_save_signal_add(&watch->signal, path);
        files[watch->count] = (vr_watched_file){stamp_of(path), false};
    }
}

static bool has_changed(vr_file_watch *watch, const vr_world *world, size_t index)
{
    vr_watched_file *file = &watch->files[index];
    uint64_t old = file->stamp;
    file->stamp = stamp_of(vr_world_file_at(world, index));
    if (file->stamp != old && index < MOST_IN_ONE_POLL)
        vr_save_signal_add(&watch->signal, vr_world_file_at(world, index));
    file->has_changed |= file->stamp != old;
    return file->stamp != old;
}

/* In the middle of a save, a file may be missing or empty. */
static bool are_all_there(const vr_file_watch *watch, const vr_world *world)
{
    struct stat file;
    for (size_t i = 0; i < watch->count; i++)
        if (watch->files[i].has_changed &&
            (stat(vr_world_file_at(world, i), &file) != 0 || file.st_size == 0))
            return false;
    return true;
}

bool vr_file_watch_poll(vr_file_watch *watch, const vr_world *world, double now)
{
    add_new_files(watch, world);
    /* A file that is written again and again is left to the polls. */
    bool is_signalled =
        !watch->is_changing && now > watch->saved_at + usual_wait && vr_save_signal_take(&watch->signal);
    if (now < watch->due && !is_signalled)
        return false;

    /* The main file each time; of many others, some in turn. */
    bool changed = watch->count > 0 && has_changed(watch, world, 0);
    for (size_t i = 1; i < watch->count && i < MOST_IN_ONE_POLL; i++) {
        watch->next = watch->next % (watch->count - 1) + 1;
        changed |= has_changed(watch, world, watch->next);
    }
    watch->changing_since = watch->is_changing ? watch->changing_since : now;
    bool is_saved = watch->is_changing && (!changed || now > watch->changing_since + longest_save);
    watch->is_changing = changed && !is_saved;
    if (is_saved) {
        watch->saved_at = now;
        vr_save_signal_take(&watch->signal);
    }
    watch->due = now + (!changed                                      ? usual_wait
                        : is_signalled && are_all_there(watch, world) ? wait_after_signal
                                                                      : wait_after_change);
    return is_saved;
}

void vr_file_watch_restart(vr_file_watch *watch, const vr_world *world)
{
    watch->count = watch->next = 0;
    watch->is_changing = false;
    add_new_files(watch, world);
}

void vr_file_watch_free(vr_file_watch *watch)
{
    vr_save_signal_free(&watch->signal);
    free(watch->files);
    *watch = (vr_file_watch){0};
}
