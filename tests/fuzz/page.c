/* The two parsers that only an exported page has: of CSV, which must agree with libcsv, and of packs. */
#include "figure/svg/packed_svg.h"
#include "figure/text/rich_text.h"
#include "tests/fuzz/page_csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void measure_shape(const vr_svg_shape *shape, void *total)
{
    *(size_t *)total += strlen(shape->name ? shape->name : "");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!page_splits_as_libcsv(bytes, size, size % 2 ? ',' : '\t'))
        abort();
    vr_buffer copy = {0};
    vr_pack pack;
    vr_buffer_add_bytes(&copy, (const char *)bytes, size);
    vr_pack_open(&pack, copy);
    vr_pack_free(&pack);

    pack = (vr_pack){0};
    vr_pack_put(&pack, VR_RECORD_SHAPES, 0, (vr_bytes){bytes, size});
    vr_read_packed_shapes(&pack, 0, measure_shape, &(size_t){0}, &(vr_box){0});
    vr_pack_record record = vr_pack_find(&pack, VR_RECORD_SHAPES, 0);
    vr_rich_text rich = {0};
    vr_transfer_rich_text(&record, &rich);
    vr_rich_text_free(&rich);
    vr_pack_free(&pack);
    return 0;
}
