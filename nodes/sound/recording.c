#include "nodes/sound/recording.h"

#include "codec/url.h"

#include <SDL.h>
#include <limits.h>

/* Takes SDL's samples to 16 bits in at most two channels. */
static vr_sound_samples *convert(const vr_node *node, const SDL_AudioSpec *spec, const Uint8 *bytes,
                                 Uint32 size)
{
    Uint8 channels = spec->channels > 1 ? 2 : 1;
    SDL_AudioCVT plan;
    if (SDL_BuildAudioCVT(&plan, spec->format, spec->channels, spec->freq, AUDIO_S16SYS, channels,
                          spec->freq) < 0) {
        vr_node_warn(node, "its sound cannot be played (%s); save it as mono or stereo WAV", SDL_GetError());
        return NULL;
    }
    uint64_t room = (uint64_t)size * (uint64_t)plan.len_mult;
    if (room > INT_MAX) {
        vr_node_warn(node, "its sound is too long to be played; shorten it");
        return NULL;
    }
    vr_graph *graph = node->graph;
    if (!vr_within(&graph->quotas, VR_QUOTA_BYTES, room, graph->log, node->place))
        return NULL;
    vr_sound_samples *recording = malloc(sizeof *recording + room);
    if (!recording) {
        vr_out_of_memory(graph->log);
        return NULL;
    }
    plan.buf = memcpy(recording->samples, bytes, size);
    plan.len = (int)size;
    size_t converted = SDL_ConvertAudio(&plan) == 0 ? (size_t)plan.len_cvt : 0;
    recording->refs = 1;
    recording->rate = (uint32_t)spec->freq;
    recording->channels = channels;
    recording->frames = converted / sizeof(int16_t) / channels;
    vr_sound_samples *trimmed = realloc(recording, sizeof *recording + converted);
    return trimmed ? trimmed : recording;
}

static vr_sound_samples *decode_wav(const vr_url_search *search, vr_buffer *trouble)
{
    SDL_AudioSpec spec;
    Uint8 *bytes = NULL;
    Uint32 size = 0;
    SDL_RWops *file =
        SDL_RWFromConstMem(search->bytes.chars, (int)vr_min_size(search->bytes.length, INT_MAX));
    if (!file || !SDL_LoadWAV_RW(file, SDL_TRUE, &spec, &bytes, &size) || size == 0) {
        vr_buffer_clear(trouble);
        vr_buffer_add(trouble, search->path.length > 0 ? vr_buffer_chars(&search->path) : "the data: url");
        SDL_FreeWAV(bytes);
        return NULL;
    }
    vr_sound_samples *recording = convert(search->node, &spec, bytes, size);
    SDL_FreeWAV(bytes);
    return recording;
}

vr_sound_samples *vr_sound_samples_load(const vr_node *node, const vr_MFString *url)
{
    vr_sound_samples *recording = NULL;
    vr_buffer trouble = {0};
    vr_url_search search = vr_url_begin(node, url);
    while (!recording && vr_url_next(&search))
        recording = vr_url_read(&search) ? decode_wav(&search, &trouble) : NULL;
    vr_url_end(&search);
    if (trouble.failed)
        vr_out_of_memory(node->graph->log);
    else if (!recording && trouble.length > 0)
        vr_node_warn(node, "it stays silent: %s holds no WAV sound, the one kind that plays here; convert it",
                     vr_buffer_chars(&trouble));
    vr_buffer_free(&trouble);
    return recording;
}

void vr_sound_samples_release(vr_sound_samples *recording)
{
    if (recording && --recording->refs == 0)
        free(recording);
}
