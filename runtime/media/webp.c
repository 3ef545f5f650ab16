/* WebP, through libwebp. */
#include "media/image_decoders.h"

#include <webp/decode.h>

vr_media_result vr_decode_webp(vr_bytes file, uint64_t most_pixels, vr_image *image)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config) ||
        WebPGetFeatures(file.data, file.size, &config.input) != VP8_STATUS_OK)
        return VR_MEDIA_DAMAGED;
    vr_media_result result =
        vr_image_allocate(image, (uint32_t)config.input.width, (uint32_t)config.input.height, most_pixels);
    if (result != VR_MEDIA_DECODED)
        return result;
    image->components = vr_components_of(false, config.input.has_alpha);
    config.options.flip = true;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){image->rgba, 4 * config.input.width, 4 * (size_t)image->width * image->height};
    VP8StatusCode status = WebPDecode(file.data, file.size, &config);
    return status == VP8_STATUS_OK                    ? VR_MEDIA_DECODED
           : status == VP8_STATUS_OUT_OF_MEMORY       ? VR_MEDIA_OUT_OF_MEMORY
           : status == VP8_STATUS_UNSUPPORTED_FEATURE ? VR_MEDIA_UNSUPPORTED
                                                      : VR_MEDIA_DAMAGED;
}
