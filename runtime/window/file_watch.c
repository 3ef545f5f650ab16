#include "window/file_watch.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_IN_ONE_POLL = 64 };

static const double usual_wait = 0.25, wait_after_change = 0.05;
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
    for (; watch->count < count; watch->count++)
        files[watch->count] = (vr_watched_file){stamp_of(vr_world_file_at(world, watch->count)), false};
}

static bool has_changed(vr_file_watch *watch, const vr_world *world, size_t index)
{
    vr_watched_file *file = &watch->files[index];
    uint64_t old = file->stamp;
    file->stamp = stamp_of(vr_world_file_at(world, index));
    file->has_changed |= file->stamp != old;
    return file->stamp != old;
}

bool vr_file_watch_poll(vr_file_watch *watch, const vr_world *world, double now)
{
    add_new_files(watch, world);
    if (now < watch->due)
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
    watch->due = now + (changed ? wait_after_change : usual_wait);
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
    free(watch->files);
    *watch = (vr_file_watch){0};
}
