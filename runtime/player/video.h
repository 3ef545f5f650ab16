/* Frames to a video file, through ffmpeg. Each call that fails has printed why. */
#pragma once

#include "api/unpublished.h"
#include "player/output.h"

#include <sys/types.h>

typedef enum vr_cli_video_format { VR_CLI_GIF, VR_CLI_MP4, VR_CLI_WEBM } vr_cli_video_format;

typedef struct vr_cli_video_options {
    vr_cli_video_format format;
    double rate;
    bool has_alpha; /* for WebM */
    bool may_sound; /* else a film in a pipe is written as it is made, and cannot get sound */
} vr_cli_video_options;

typedef struct vr_cli_video {
    vr_cli_output output;
    vr_cli_video_format format;
    FILE *pictures; /* the film without its sound, in a temporary file; NULL while that is the output */
    pid_t ffmpeg;
    int frames;       /* its standard input */
    FILE *complaints; /* its standard error */
    bool was_cut_off; /* it stopped reading */
    vr_yuv_layout layout;
    size_t jobs;
    uint8_t *frame; /* the latest, as ffmpeg takes it */
    size_t frame_size;
} vr_cli_video;

/* To the call's --output, with its --size. */
bool vr_cli_video_open(vr_cli_video *video, const vr_cli_call *call, vr_cli_video_options options);
/* A NULL `rgba` repeats the last frame. If this fails, closing tells why. */
bool vr_cli_video_add(vr_cli_video *video, const uint8_t *rgba);
/* `sound` is a WAV file, or NULL. */
bool vr_cli_video_close(vr_cli_video *video, bool whole, FILE *sound);
