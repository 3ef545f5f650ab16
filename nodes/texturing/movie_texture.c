/* A movie's length is read from its file, so that its time events are right. Its frames are not decoded. */
#include "nodes/texturing/image_file.h"
#include "nodes/texturing/image_header.h"
#include "nodes/texturing/texture.h"
#include "nodes/time/time_dependent.h"

/* clang-format off */
#define MOVIE_FIELDS(F)                                                 \
    VR_TIME_FIELDS(F)                                                   \
    F(INOUT, MFString, url,                  "[]")                      \
    F(INOUT, SFBool,   load,                 "TRUE")                    \
    F(INOUT, SFTime,   autoRefresh,          "0",    .range = "[0,)")   \
    F(INOUT, SFTime,   autoRefreshTimeLimit, "3600", .range = "[0,)")   \
    F(INOUT, SFFloat,  gain,                 "1")                       \
    F(INOUT, SFFloat,  pitch,                "1",    .range = "(0,)")   \
    F(INOUT, SFFloat,  speed,                "1")                       \
    F(OUT,   SFTime,   duration_changed,     "0",    .range = "[-1,)")  \
    VR_TEXTURE_FIELDS(F)
/* clang-format on */

typedef struct movie_texture {
    VR_NODE_MEMBERS(MOVIE_FIELDS)
    vr_run run;
    double duration;
    bool is_still; /* the file is an image */
    vr_image_slot slot;
} movie_texture;

/* MPEG-1 and MPEG-2: the pictures are counted, at the rate of the first sequence header. */
static double mpeg_duration(const vr_buffer *file)
{
    enum { PICTURE = 0x100, SEQUENCE = 0x1B3, FIRST_AUDIO = 0x1C0, LAST_AUDIO = 0x1DF };
    static const double rates[16] = {0, 24000.0 / 1001, 24, 25, 30000.0 / 1001, 30, 50, 60000.0 / 1001, 60};
    double rate = 0, pictures = 0;
    uint32_t code = UINT32_MAX;
    for (size_t at = 0; at < file->length; at++) {
        code = code << 8 | (uint8_t)file->chars[at];
        if (code == PICTURE)
            pictures++;
        else if (code == SEQUENCE && rate == 0)
            rate = rates[vr_big_endian(file, at + 4, 1) & 15];
        else if (code >= FIRST_AUDIO && code <= LAST_AUDIO)
            at += 2 + vr_big_endian(file, at + 1, 2);
    }
    return rate > 0 ? pictures / rate : 0;
}

/* MP4 and QuickTime: the movie header is a box in the movie box. */
static double mp4_duration(const vr_buffer *file)
{
    size_t at = 0;
    while (at < file->length && !vr_has_tag(file, at + 4, "mvhd")) {
        size_t size = vr_big_endian(file, at, 4);
        if (size == 1)
            size = vr_big_endian(file, at + 12, 4);
        at += vr_has_tag(file, at + 4, "moov") ? 8 : vr_max_size(size, 8);
    }
    bool is_wide = vr_big_endian(file, at + 8, 1) == 1;
    double scale = vr_big_endian(file, at + (is_wide ? 28 : 20), 4);
    return scale > 0 ? vr_big_endian(file, at + (is_wide ? 36 : 24), 4) / scale : 0;
}

static void read_duration(movie_texture *self)
{
    self->duration = 0;
    self->is_still = false;
    vr_url_search search = vr_url_begin(&self->base, &self->url);
    while (self->load && self->url.count > 0 && self->duration == 0 && !self->is_still &&
           vr_url_next(&search)) {
        if (!vr_url_read(&search))
            continue;
        self->is_still = vr_image_header_of(&search.bytes).format != VR_NO_IMAGE;
        if (self->is_still) {
            vr_node_warn(&self->base, "an image file is shown as a still; use ImageTexture for it");
            continue;
        }
        self->duration = vr_big_endian(&search.bytes, 0, 3) == 1 ? mpeg_duration(&search.bytes)
                                                                 : mp4_duration(&search.bytes);
        vr_node_warn(&self->base, "the frames of movies are not shown; %s",
                     self->duration > 0 ? "its time events run"
                                        : "for time events, convert it to MPEG or MP4");
    }
    vr_url_end(&search);
    VR_EMIT(self, duration_changed, self->duration > 0 ? self->duration : -1);
}

static void advance_movie(vr_node *node)
{
    movie_texture *self = (movie_texture *)node;
    /* At speed 0 it stays on its first frame for as long as anyone will wait. */
    vr_time_advance(node, &self->run, self->duration / vr_clamp(fabsf(self->speed), 1e-9f, 1e9f));
}

static void initialize(vr_node *node)
{
    read_duration((movie_texture *)node);
    advance_movie(node);
}

static bool accept_event(vr_node *node, const void *field, const void *value)
{
    movie_texture *self = (movie_texture *)node;
    return !(field == &self->speed && self->run.active) &&
           vr_time_accept_event(node, &self->run, field, value);
}

static void receive(vr_node *node, const void *field)
{
    movie_texture *self = (movie_texture *)node;
    if (field == &self->url || field == &self->load)
        read_duration(self);
    advance_movie(node);
}

static void dispose(vr_node *node)
{
    vr_image_slot_clear(&((movie_texture *)node)->slot, node);
}

static void apply_movie_texture(vr_node *node, vr_appearance *appearance)
{
    movie_texture *self = (movie_texture *)node;
    const vr_MFString none = {0};
    appearance->texture =
        VR_TEXTURE_WITH(self, vr_image_slot_get(&self->slot, node, self->is_still ? &self->url : &none));
}

static const vr_role role = {.appearance = apply_movie_texture};

static const char missing[] =
    "the movie's frames and sound (its time events run, and an image is shown as a still); autoRefresh";

VR_NODE_TYPE(MovieTexture, movie_texture, MOVIE_FIELDS, .component = "Texturing", .container = "texture",
             .is_a = VR_IS_A_TEXTURE "|X3DSoundSourceNode|X3DTimeDependentNode|X3DUrlObject",
             .missing = missing, .initialize = initialize, .accept_event = accept_event, .receive = receive,
             .tick = advance_movie, .dispose = dispose, .role = &role);
