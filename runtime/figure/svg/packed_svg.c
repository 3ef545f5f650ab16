/* The record is the shapes, each after a true; then a false, the result and the view box. */
#include "figure/svg/packed_svg.h"

static void transfer_shape(vr_pack_record *record, vr_svg_shape *shape, vr_spline *spline)
{
    VR_TRANSFER_LENGTH(record, spline->cubics);
    vr_transfer(record, spline->cubics.items, spline->cubics.count * sizeof *spline->cubics.items);
    VR_TRANSFER_LENGTH(record, spline->contours);
    for (size_t i = 0; i < spline->contours.count; i++) {
        vr_subpath *contour = &spline->contours.items[i];
        VR_TRANSFER(record, contour->first);
        VR_TRANSFER(record, contour->count);
        VR_TRANSFER(record, contour->is_closed);
        VR_TRANSFER(record, contour->thinning);
    }
    vr_transfer_string(record, &shape->text);
    vr_transfer_string(record, &shape->group);
    vr_transfer_string(record, &shape->name);
    VR_TRANSFER(record, shape->map);
    VR_TRANSFER(record, shape->clip);
    VR_TRANSFER(record, shape->has_own_color);
    VR_TRANSFER(record, shape->paint.fill);
    VR_TRANSFER(record, shape->paint.stroke_color);
    VR_TRANSFER(record, shape->paint.stroke);
    VR_TRANSFER(record, shape->paint.is_even_odd);
    VR_TRANSFER(record, shape->paint.family);
    VR_TRANSFER(record, shape->paint.turn);
}

static bool transfer_goes_on(vr_pack_record *record, bool goes_on)
{
    uint8_t byte = goes_on;
    VR_TRANSFER(record, byte);
    return byte != 0;
}

static void pack_shape(const vr_svg_shape *shape, void *record)
{
    vr_svg_shape copy = *shape;
    vr_spline spline = *shape->spline;
    transfer_goes_on(record, true);
    transfer_shape(record, &copy, &spline);
}

void vr_pack_shapes(vr_pack *pack, uint64_t key, vr_bytes svg)
{
    if (vr_pack_has(pack, VR_RECORD_SHAPES, key))
        return;
    vr_pack_record record = {0};
    vr_box view_box = VR_EMPTY_BOX;
    vr_plain_svg_result result = vr_read_plain_svg(svg, pack_shape, &record, &view_box);
    transfer_goes_on(&record, false);
    VR_TRANSFER(&record, result);
    VR_TRANSFER(&record, view_box);
    vr_pack_store(pack, VR_RECORD_SHAPES, key, &record);
}

vr_plain_svg_result vr_read_packed_shapes(const vr_pack *pack, uint64_t key, vr_svg_visitor *visit,
                                          void *user, vr_box *view_box)
{
    vr_pack_record record = vr_pack_find(pack, VR_RECORD_SHAPES, key);
    vr_spline spline = {0};
    while (transfer_goes_on(&record, false)) {
        vr_svg_shape shape = {.spline = &spline};
        transfer_shape(&record, &shape, &spline);
        if (!record.failed)
            visit(&shape, user);
    }
    vr_spline_free(&spline);
    vr_plain_svg_result result = VR_SVG_IS_RICH;
    VR_TRANSFER(&record, result);
    vr_transfer(&record, view_box, sizeof *view_box);
    return record.failed ? VR_SVG_IS_RICH : result;
}
