/* The forms of figures in a draw list. A morph makes a new form for each frame, so new forms take turns with
 * a few ids, and a renderer reuses their buffers. One that is drawn again gets an id of its own. */
#include "scene/list/builder.h"

#define HAS_OWN_ID UINT64_MAX

static bool give_id(vr_list_builder *self, vr_form *form)
{
    vr_scene *scene = self->scene;
    vr_mesh *mesh = &form->mesh;
    if (form->first_list == 0) {
        if (self->form_ids_taken == self->form_ids.count && !VR_PUSH(self->form_ids, vr_scene_new_id(scene)))
            return false;
        form->first_list = scene->lists_made + 1;
        vr_mesh_identify(mesh, self->form_ids.items[self->form_ids_taken++], (uint32_t)form->first_list);
    } else if (form->first_list <= scene->lists_made) {
        form->first_list = HAS_OWN_ID;
        vr_mesh_identify(mesh, vr_scene_new_id(scene), mesh->revision);
    }
    return true;
}

const vr_mesh *vr_list_take_form(vr_list_builder *builder, vr_form *form)
{
    const vr_mesh *mesh = vr_form_mesh(form);
    if (!mesh || !give_id(builder, form) || !VR_PUSH(builder->forms, form))
        return NULL;
    vr_form_retain(form);
    if (form->image && form->image->id == 0)
        form->image->id = vr_scene_new_id(builder->scene);
    return mesh;
}

void vr_list_release_forms(vr_list_builder *builder)
{
    while (builder->forms.count > 0)
        vr_form_release(builder->forms.items[--builder->forms.count]);
    builder->form_ids_taken = 0;
}
