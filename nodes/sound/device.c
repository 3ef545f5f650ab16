#include "nodes/sound/device.h"

#include <SDL.h>

enum { BUFFER_FRAMES = 1024 };

static void fill_device(void *mixer, Uint8 *bytes, int size)
{
    vr_mixer_mix(mixer, (float *)(void *)bytes, (size_t)size / (2 * sizeof(float)));
}

vr_sound_device vr_sound_device_open(vr_mixer *mixer, const char **why)
{
    SDL_AudioSpec wanted = {.freq = VR_MIXER_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = fill_device,
                            .userdata = mixer};
    /* SDL would turn Ctrl-C into an event that the host may never look at. */
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_DEFAULT);
    bool has_audio = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    vr_sound_device device = has_audio ? SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0) : 0;
    if (has_audio && !device)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    *why = SDL_GetError();
    return device;
}

void vr_sound_device_close(vr_sound_device device)
{
    SDL_CloseAudioDevice(device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void vr_sound_device_pause(vr_sound_device device, bool paused)
{
    SDL_PauseAudioDevice(device, paused);
}

void vr_sound_device_lock(vr_sound_device device, bool locked)
{
    (locked ? SDL_LockAudioDevice : SDL_UnlockAudioDevice)(device);
}
