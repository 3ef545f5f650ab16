/* Keeps the doubles behind a Script's variables of floats. */
#include "script/cell.h"

#include <string.h>

static bool is_kept(const vr_script *script, vr_js_link link)
{
    const vr_type_info *info = &vr_types[link.field->type];
    return link.is_variable && link.node == script->node && info->scalar == VR_SCALAR_FLOAT &&
           !vr_type_is_list(link.field->type) && info->width <= VR_JS_MOST_EXACT;
}

static double *exact_numbers(const vr_script *script, vr_js_link link)
{
    return script->exact[link.field - link.node->type->fields].numbers;
}

void vr_js_keep_exact(duk_context *ctx, vr_js_link link, const double *numbers)
{
    vr_script *script = vr_js_engine(ctx)->running;
    if (!is_kept(script, link))
        return;
    if (!script->exact)
        script->exact = calloc(link.node->type->field_count, sizeof *script->exact);
    vr_js_need(ctx, script->exact != NULL);
    memcpy(exact_numbers(script, link), numbers, vr_types[link.field->type].width * sizeof *numbers);
}

void vr_js_restore_exact(duk_context *ctx, vr_js_link link, double *numbers)
{
    const vr_script *script = vr_js_engine(ctx)->running;
    if (!is_kept(script, link) || !script->exact)
        return;
    const double *exact = exact_numbers(script, link);
    for (size_t i = 0; i < vr_types[link.field->type].width; i++)
        if ((float)exact[i] == (float)numbers[i])
            numbers[i] = exact[i];
}
