/* libavformat brings a hundred libraries with it, which would slow every start. So it is optional, and is
 * loaded only when a scene has a movie. */
#include "media/movie.h"

#ifdef HAVE_AVFORMAT

#include "base/array.h"
#include "media/shared_library.h"

#include <libavformat/avformat.h>
#include <pthread.h>
#include <string.h>

/* clang-format off */
#define AV_FUNCTIONS(F) \
    F(av_find_best_stream) F(av_free) F(av_log_get_level) F(av_log_set_level) F(av_malloc) \
    F(av_packet_alloc) F(av_packet_free) F(av_packet_unref) F(av_read_frame) F(av_strdup) \
    F(avformat_alloc_context) F(avformat_close_input) F(avformat_find_stream_info) F(avformat_open_input) \
    F(avio_alloc_context) F(avio_context_free)
/* clang-format on */

typedef struct av_functions {
    AV_FUNCTIONS(VR_FUNCTION_MEMBER)
} av_functions;

typedef struct memory_file {
    vr_bytes bytes;
    size_t at;
} memory_file;

static bool load_avformat(av_functions *functions)
{
    void *library = vr_open_library("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR));
    if (!library)
        return false;
    bool found = true AV_FUNCTIONS(VR_FIND_FUNCTION);
    return dlclose(library) == 0 && found;
}

static int on_av_read(void *user, uint8_t *buffer, int wanted)
{
    memory_file *file = user;
    size_t size = vr_min_size((size_t)wanted, file->bytes.size - file->at);
    memcpy(buffer, file->bytes.data + file->at, size);
    file->at += size;
    return size > 0 ? (int)size : AVERROR_EOF;
}

static int64_t on_av_seek(void *user, int64_t offset, int whence)
{
    memory_file *file = user;
    if (whence & AVSEEK_SIZE)
        return (int64_t)file->bytes.size;
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0 || (uint64_t)offset > file->bytes.size)
        return AVERROR(EINVAL);
    file->at = (size_t)offset;
    return offset;
}

/* MPEG states no length, and libavformat's estimate is rough, so there the frames are added up. */
static double duration_of_open(const av_functions *av, AVFormatContext *movie)
{
    if (movie->duration > 0)
        return (double)movie->duration / AV_TIME_BASE;
    if (av->avformat_find_stream_info(movie, NULL) < 0)
        return 0;
    int video = av->av_find_best_stream(movie, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    AVPacket *packet = video >= 0 ? av->av_packet_alloc() : NULL;
    if (!packet)
        return 0;
    double ticks = 0;
    while (av->av_read_frame(movie, packet) >= 0) {
        if (packet->stream_index == video)
            ticks += (double)packet->duration;
        av->av_packet_unref(packet);
    }
    av->av_packet_free(&packet);
    AVRational tick = movie->streams[video]->time_base;
    return ticks * tick.num / tick.den;
}

static vr_media_result read_movie(const av_functions *av, AVIOContext *input, double *seconds)
{
    AVFormatContext *movie = av->avformat_alloc_context();
    if (!movie)
        return VR_MEDIA_OUT_OF_MEMORY;
    /* Other formats, such as playlists, name further files and addresses. No protocol is called "none". */
    movie->pb = input;
    movie->format_whitelist = av->av_strdup("mpeg,mpegts,mpegvideo,mov");
    movie->protocol_whitelist = av->av_strdup("none");
    vr_media_result result = VR_MEDIA_OUT_OF_MEMORY;
    if (movie->format_whitelist && movie->protocol_whitelist) {
        *seconds = av->avformat_open_input(&movie, "", NULL, NULL) == 0 ? duration_of_open(av, movie) : 0;
        result = *seconds > 0 ? VR_MEDIA_DECODED : VR_MEDIA_UNKNOWN_FORMAT;
    }
    av->avformat_close_input(&movie);
    return result;
}

vr_media_result vr_movie_duration(vr_bytes file, double *seconds)
{
    enum { BUFFER_SIZE = 32768 };
    av_functions av;
    if (!load_avformat(&av))
        return VR_MEDIA_UNSUPPORTED;
    memory_file source = {.bytes = file};
    uint8_t *buffer = av.av_malloc(BUFFER_SIZE);
    AVIOContext *input =
        buffer ? av.avio_alloc_context(buffer, BUFFER_SIZE, 0, &source, on_av_read, NULL, on_av_seek) : NULL;
    if (!input) {
        av.av_free(buffer);
        return VR_MEDIA_OUT_OF_MEMORY;
    }

    /* The level of its log belongs to the whole process, so the host gets its own back. */
    static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&log_lock);
    int level = av.av_log_get_level();
    av.av_log_set_level(AV_LOG_QUIET);
    vr_media_result result = read_movie(&av, input, seconds);
    av.av_log_set_level(level);
    pthread_mutex_unlock(&log_lock);

    av.av_free(input->buffer);
    av.avio_context_free(&input);
    return result;
}

#else

vr_media_result vr_movie_duration(vr_bytes file, double *seconds)
{
    (void)file;
    *seconds = 0;
    return VR_MEDIA_UNSUPPORTED;
}

#endif
