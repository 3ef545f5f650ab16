#include "draw/yuv.h"

#include "base/array.h"
#include "base/maths/lanes.h"
#include "base/parallel.h"

#include <string.h>

/* Loops of a fixed length are those that compilers vectorize at -O2. */
enum { BLOCK = 64 };
enum { ROWS_IN_ROUND = 16, ROUNDS_FOR_JOB = 8 };

typedef struct yuv_work {
    vr_yuv_layout layout;
    const uint8_t *rgba;
    uint8_t *planes;
} yuv_work;

typedef struct yuv_block {
    uint32_t pixels[2][BLOCK];
    uint8_t lumas[2][BLOCK], blues[BLOCK / 2], reds[BLOCK / 2];
} yuv_block;

size_t vr_yuv_size(vr_yuv_layout layout)
{
    return vr_yuv_side(layout.width) * vr_yuv_side(layout.height) / 2 * (layout.has_alpha ? 5 : 3);
}

VR_LANE_INLINE int32_t channel_of(uint32_t pixel, int channel)
{
    return (int32_t)(pixel >> 8 * (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? channel : 3 - channel) & 0xff);
}

VR_LANE_INLINE int32_t sum_of_four(const yuv_block *block, size_t x, int channel)
{
    return channel_of(block->pixels[0][x], channel) + channel_of(block->pixels[0][x + 1], channel) +
           channel_of(block->pixels[1][x], channel) + channel_of(block->pixels[1][x + 1], channel);
}

/* The weights have 16 bits after the point. */
VR_LANE_INLINE void convert_block(yuv_block *block)
{
    for (size_t row = 0; row < 2; row++) {
        for (size_t x = 0; x < BLOCK; x++) {
            uint32_t pixel = block->pixels[row][x];
            block->lumas[row][x] = (uint8_t)((11966 * channel_of(pixel, 0) + 40254 * channel_of(pixel, 1) +
                                              4064 * channel_of(pixel, 2) + (33 << 15)) >>
                                             16);
        }
    }
    for (size_t x = 0; x < BLOCK / 2; x++) {
        int32_t red = sum_of_four(block, 2 * x, 0), green = sum_of_four(block, 2 * x, 1),
                blue = sum_of_four(block, 2 * x, 2);
        block->blues[x] = (uint8_t)((28784 * (blue - green) - 6596 * (red - green) + (257 << 17)) >> 18);
        block->reds[x] = (uint8_t)((28784 * (red - green) - 2639 * (blue - green) + (257 << 17)) >> 18);
    }
}

/* `count` is even, and `given` is as much or one less. */
VR_LANE_INLINE void convert_pixels(const yuv_work *work, size_t x, size_t y, size_t count, size_t given,
                                   yuv_block *block)
{
    vr_yuv_layout layout = work->layout;
    size_t width = vr_yuv_side(layout.width), size = width * vr_yuv_side(layout.height);
    for (size_t row = 0; row < 2; row++) {
        memcpy(block->pixels[row],
               work->rgba + 4 * (vr_min_size(y + row, layout.height - 1) * layout.width + x), 4 * given);
        block->pixels[row][count - 1] = block->pixels[row][given - 1];
    }
    convert_block(block);
    for (size_t row = 0; row < 2; row++) {
        uint8_t *lumas = work->planes + (y + row) * width + x;
        memcpy(lumas, block->lumas[row], count);
        for (size_t i = 0; layout.has_alpha && i < count; i++)
            lumas[size / 2 * 3 + i] = (uint8_t)channel_of(block->pixels[row][i], 3);
    }
    uint8_t *blues = work->planes + size + y / 2 * (width / 2) + x / 2;
    memcpy(blues, block->blues, count / 2);
    memcpy(blues + size / 4, block->reds, count / 2);
}

VR_LANE_KERNEL(convert_two_rows, (const yuv_work *work, size_t y), (work, y))
{
    yuv_block block = {0};
    size_t x = 0, width = work->layout.width;
    for (; x + BLOCK <= width; x += BLOCK)
        convert_pixels(work, x, y, BLOCK, BLOCK, &block);
    if (x < width)
        convert_pixels(work, x, y, vr_yuv_side(work->layout.width) - x, width - x, &block);
}

static void convert_round(void *user, size_t job, size_t index)
{
    (void)job;
    const yuv_work *work = user;
    for (size_t y = index * ROWS_IN_ROUND; y < vr_min_size((index + 1) * ROWS_IN_ROUND, work->layout.height);
         y += 2)
        convert_two_rows(work, y);
}

void vr_yuv_convert(vr_yuv_layout layout, const uint8_t *rgba, uint8_t *planes, size_t jobs)
{
    yuv_work work = {layout, rgba, NULL};
    work.planes = planes;
    size_t rounds = ((size_t)layout.height + ROWS_IN_ROUND - 1) / ROWS_IN_ROUND;
    vr_parallel_for(vr_min_size(jobs, rounds / ROUNDS_FOR_JOB), rounds, convert_round, &work);
}
