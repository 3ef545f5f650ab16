#include "io/gzip.h"

#include <stdlib.h>
#include <string.h>

vr_gunzip *vr_gunzip_create(vr_bytes start)
{
    vr_gunzip *gunzip = calloc(1, sizeof *gunzip);
    if (!gunzip)
        return NULL;
    gunzip->zip.next_in = memcpy(gunzip->packed, start.data, start.size);
    gunzip->zip.avail_in = (uInt)start.size;
    if (inflateInit2(&gunzip->zip, 16 + MAX_WBITS) == Z_OK)
        return gunzip;
    free(gunzip);
    return NULL;
}

size_t vr_gunzip_read(vr_gunzip *gunzip, vr_stream *stream, void *buffer, unsigned size)
{
    z_stream *zip = &gunzip->zip;
    zip->next_out = buffer;
    zip->avail_out = size;
    while (zip->avail_out > 0) {
        if (zip->avail_in == 0) {
            zip->next_in = gunzip->packed;
            zip->avail_in = (uInt)vr_stream_read(stream, gunzip->packed, sizeof gunzip->packed);
        }
        /* What follows a member is another member, or padding. */
        if (stream->trouble || (gunzip->between_members && (zip->avail_in == 0 || zip->next_in[0] != 0x1F)))
            break;
        int status = inflate(zip, Z_NO_FLUSH);
        gunzip->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            status = inflateReset(zip);
        if (status == Z_OK)
            continue;
        gunzip->out_of_memory = status == Z_MEM_ERROR;
        if (!gunzip->out_of_memory)
            stream->trouble = status == Z_BUF_ERROR ? "the gzip data is cut short; copy the file again"
                                                    : "the gzip data is damaged; copy the file again";
        return 0;
    }
    return size - zip->avail_out;
}

void vr_gunzip_free(vr_gunzip *gunzip)
{
    if (gunzip)
        inflateEnd(&gunzip->zip);
    free(gunzip);
}

void vr_gzip(vr_bytes bytes, vr_buffer *out)
{
    enum { AS_GZIP = 16 + MAX_WBITS };
    z_stream zip = {.next_in = (unsigned char *)bytes.data, .avail_in = (uInt)bytes.size};
    int status =
        deflateInit2(&zip, Z_BEST_COMPRESSION, Z_DEFLATED, AS_GZIP, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    while (status == Z_OK) {
        unsigned char block[VR_GZIP_BLOCK];
        zip.next_out = block;
        zip.avail_out = sizeof block;
        status = deflate(&zip, Z_FINISH);
        vr_buffer_add_bytes(out, (const char *)block, sizeof block - zip.avail_out);
    }
    deflateEnd(&zip);
    out->failed |= status != Z_STREAM_END;
}
