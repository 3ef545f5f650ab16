/* Builds the pieces of a clip. It walks each scene in the order in which its stage was made, so that it can
 * count along with the stage's frames and content. */
#include "codec/versions.h"
#include "nodes/vob/bake/clip.h"
#include "scene/state.h"
#include "script/script.h"

#include <string.h>

typedef struct piece {
    uint32_t track;
    vr_node *group; /* what is in it */
    vr_visibility visibility;
} piece;

typedef struct piece_builder {
    vr_baker *baker;
    vr_bake_clip *clip;
    const vr_bake_clip_scene *scene;
    uint32_t next_frame, next_use, next_level;
    VR_ARRAY(piece) pieces;
    VR_ARRAY(vr_visibility) showings; /* by frame, of the piece that starts there */
    vr_baked_nodes sensors;           /* those around the place of the walk */
} piece_builder;

/* Where the walk stands. */
typedef struct stage_cursor {
    uint32_t piece_frame;
    enum { NO_CELLS, CELL_EACH, CELLS_FURTHER_IN } cells; /* of the group that it is in */
} stage_cursor;

static vr_node *rebuild_node(piece_builder *self, vr_node *written, stage_cursor at, bool is_open);

static const vr_MFNode *baked_children(const vr_node *group)
{
    return vr_node_value_named(group, "children");
}

static void add_tracked_piece(piece_builder *self, uint32_t track, vr_node *group,
                              const vr_visibility *visibility)
{
    if (!group || baked_children(group)->count == 0)
        return;
    /* Its sensors and Anchors are no longer around it. */
    for (size_t i = self->sensors.count; i-- > 0;) {
        vr_node *sensor = self->sensors.items[i];
        if (vr_role_of(sensor)->reach == VR_REACH_CHILDREN) {
            sensor = vr_bake_copy(self->baker, sensor);
            vr_bake_set(sensor, "children", vr_node_value_named(group, "children"));
            vr_bake_set(group, "children", &(vr_MFNode){0});
        }
        vr_bake_add_child(self->baker, group, sensor);
    }
    if (vr_bake_check(self->baker, VR_PUSH(self->pieces, (piece){track, group, {0}})))
        vr_visibility_join(self->baker, &VR_LAST(self->pieces).visibility, visibility);
}

static vr_node *gate_within(piece_builder *self, const vr_visibility *visibility, vr_node *node,
                            stage_cursor at)
{
    if (vr_visibility_equal(visibility, &self->showings.items[at.piece_frame]))
        return node;
    return vr_timeline_gate(&self->clip->timeline, visibility, node);
}

static vr_node *rebuild_shape(piece_builder *self, vr_node *node, stage_cursor at)
{
    vr_baker *baker = self->baker;
    const vr_shape_track *shape_track =
        &self->scene->shape_tracks.items[self->scene->view->first_vobs.items[self->next_use++]];
    if (node->type->role->mesh) {
        vr_node *shape = vr_bake_make(baker, "Shape");
        if (!shape)
            return NULL;
        vr_bake_set(shape, "geometry", &node);
        node = shape;
    }
    bool is_shape = node->type->role->shape != NULL;
    if (!is_shape && !vr_keyframes_are_always(&shape_track->material[0], VR_SFFloat, (const float[]){0}))
        vr_node_warn(node, "its fading is not baked, as it is inside another player; it appears at once");
    node = is_shape ? vr_bake_clip_shape(self->clip, shape_track, node) : vr_bake_node(baker, node);
    return gate_within(self, &shape_track->visibility, vr_bake_clip_lift(self->clip, shape_track, node), at);
}

static void add_vob_piece(piece_builder *self, const vr_shape_track *shape_track, uint32_t track,
                          vr_node *shape)
{
    vr_node *group = shape ? vr_bake_make(self->baker, "Group") : NULL;
    vr_bake_add_child(self->baker, group, vr_bake_clip_lift(self->clip, shape_track, shape));
    add_tracked_piece(self, track, group, &shape_track->visibility);
}

/* Each mark of a figure, and each half of a connection, is a piece by itself. */
static void rebuild_own_vobs(piece_builder *self)
{
    const vr_vob_view *view = self->scene->view;
    const uint32_t *first = &view->first_vobs.items[self->next_use++];
    for (uint32_t vob = first[0]; vob < first[1]; vob++) {
        const vr_shape_track *shape_track = &self->scene->shape_tracks.items[vob];
        for (uint32_t part = 0; shape_track->first_track != VR_NONE && part < 2; part++)
            add_vob_piece(self, shape_track, shape_track->first_track + part,
                          vr_bake_clip_arrow_part(self->clip, shape_track, part == 1));
        if (shape_track->first_track == VR_NONE)
            add_vob_piece(self, shape_track, self->scene->tracks.items[view->scene.map.items[vob].system],
                          vr_bake_clip_mark(self->clip, shape_track));
    }
}

static bool has_frames_inside(const piece_builder *self, stage_cursor at)
{
    return self->scene->view->stage->frames.items[at.piece_frame].end > at.piece_frame + 1;
}

/* A light has to reach pieces that are no longer its siblings. */
static vr_node *rebuild_light(piece_builder *self, vr_node *light, stage_cursor at)
{
    const bool *is_global = vr_node_value_named(light, "global");
    if (is_global && !*is_global && has_frames_inside(self, at)) {
        vr_node_warn(light, "it is baked as a global light, since what it shines on moves out of its group");
        light = vr_bake_copy(self->baker, light);
        vr_bake_set(light, "global", &(bool){true});
    } else if (is_global && !*is_global) {
        return light;
    }
    return gate_within(self, &self->scene->leading, light, at);
}

/* What lies in a hidden group is baked as if it stood outside, so its frames are passed over. */
static uint32_t take_frame(piece_builder *self)
{
    while (vr_stage_frame_is_hidden(self->scene->view->stage, self->next_frame))
        self->next_frame++;
    return self->next_frame++;
}

static vr_node *rebuild_child(piece_builder *self, vr_node *child, stage_cursor at)
{
    if (at.cells != CELL_EACH || !vr_takes_cell(child) || vr_role_of(child)->passes_cells_on)
        return rebuild_node(self, child, at, false);
    uint32_t frame = take_frame(self);
    vr_node *group = vr_bake_make(self->baker, "Group");
    vr_bake_add_child(self->baker, group, rebuild_node(self, child, (stage_cursor){frame, NO_CELLS}, false));
    add_tracked_piece(self, self->scene->tracks.items[frame], group, &self->showings.items[frame]);
    return NULL;
}

static bool is_shown(const vr_node *group, vr_node *const *slot, uint32_t level)
{
    const vr_role *role = group->type->role;
    if (vr_node_is_hidden(group))
        return false;
    for (uint32_t part = 0; role->children && part <= role->more_parts; part++) {
        vr_node_span span = role->children(group, part);
        uintptr_t offset = (uintptr_t)slot - (uintptr_t)span.items;
        if (offset < span.count * sizeof *slot)
            return !role->level || offset == level * sizeof *slot;
    }
    return false;
}

/* Changes to a group's children go into a copy, which is made at the first change. */
typedef struct group_edit {
    vr_node *old, *copy;
    bool has_lost_some;
} group_edit;

static void change(piece_builder *self, group_edit *group, vr_node *const *slot, vr_node *child)
{
    if (child == *slot)
        return;
    group->has_lost_some |= !child;
    group->copy = group->copy ? group->copy : vr_bake_copy_group(self->baker, group->old);
    const vr_scope *scope = vr_enclosed_scope(group->old);
    for (size_t i = 0; group->copy && i < group->old->type->field_count; i++) {
        const vr_field *field = &group->old->type->fields[i];
        vr_list old = scope ? vr_value_items(VR_MFNode, &scope->roots)
                            : vr_value_items(field->type, vr_node_value(group->old, field));
        size_t index = ((uintptr_t)slot - (uintptr_t)old.items) / sizeof *slot;
        if (index >= old.count || (!scope && vr_type_item(field->type) != VR_SFNode))
            continue;
        vr_MFNode *list = vr_node_value_named(group->copy, scope ? "children" : field->name);
        if (!scope && field->type == VR_SFNode)
            vr_value_assign(VR_SFNode, list, &child);
        else if (list && vr_bake_check(self->baker, vr_list_edit(VR_MFNode, list, list->count)))
            vr_value_assign(VR_SFNode, &list->items[index], &child);
        return;
    }
}

static bool is_sensor(const vr_node *node)
{
    const vr_role *role = vr_role_of(node);
    return role->handler && role->reach == VR_REACH_SIBLINGS;
}

static void rebuild_shown(piece_builder *self, group_edit *group, stage_cursor at, uint32_t level)
{
    const vr_role *role = group->old->type->role;
    for (uint32_t part = 0; role->children && part <= role->more_parts; part++) {
        vr_node_span span = role->children(group->old, part);
        for (size_t i = 0; i < span.count; i++)
            if (is_sensor(span.items[i]))
                vr_bake_check(self->baker, VR_PUSH(self->sensors, vr_bake_node(self->baker, span.items[i])));
        if (role->draws_itself)
            rebuild_own_vobs(self);
        for (size_t i = 0; i < span.count; i++)
            if ((!role->level || i == level) && (role->shows_geometry || !vr_role_of(span.items[i])->mesh))
                change(self, group, &span.items[i], rebuild_child(self, span.items[i], at));
    }
}

/* What a Switch hides now takes no part in the transition, and is baked as if it stood outside. */
static void rebuild_hidden(piece_builder *self, group_edit *group, uint32_t level)
{
    const vr_node *old = group->old;
    for (size_t i = 0; i < old->type->field_count; i++) {
        const vr_field *field = &old->type->fields[i];
        vr_list children = vr_value_items(field->type, vr_node_value(old, field));
        for (size_t k = 0; vr_type_item(field->type) == VR_SFNode && k < children.count; k++) {
            vr_node *const *slot = (vr_node *const *)children.items + k;
            if (!is_shown(old, slot, level))
                change(self, group, slot, vr_bake_node(self->baker, *slot));
        }
    }
}

static vr_node *rebuild_group(piece_builder *self, vr_node *node, stage_cursor at)
{
    vr_baker *baker = self->baker;
    const vr_role *role = node->type->role;
    uint32_t frame = role->matrix || role->facing_matrix || role->system ? take_frame(self) : VR_NONE;
    uint32_t track = frame != VR_NONE ? self->scene->tracks.items[frame] : VR_NONE;
    stage_cursor inside = {track != VR_NONE ? frame : at.piece_frame,
                           at.cells == CELLS_FURTHER_IN || (at.cells == CELL_EACH && role->passes_cells_on)
                               ? CELL_EACH
                               : NO_CELLS};
    if (role->has_cells)
        inside.cells = vr_cells_lie_further_in(role->children(node, 0)) ? CELLS_FURTHER_IN : CELL_EACH;

    group_edit group = {.old = node};
    if (track != VR_NONE || node->type->is_extension) {
        group.copy = vr_bake_make(baker, "Group");
        vr_bake_set(group.copy, "children", vr_bake_children_of(node));
        vr_bake_set(group.copy, "visible", vr_node_value_named(node, "visible"));
    }
    size_t outer_sensors = self->sensors.count;
    bool is_hidden = vr_node_is_hidden(node);
    uint32_t level = role->level && !is_hidden
                         ? self->scene->view->stage->state->levels.items[self->next_level++].level
                         : 0;
    if (role->handler && role->reach == VR_REACH_CHILDREN)
        vr_bake_check(baker, VR_PUSH(self->sensors, node));
    if (!is_hidden)
        rebuild_shown(self, &group, inside, level);
    rebuild_hidden(self, &group, level);
    self->sensors.count = outer_sensors;
    vr_bake_close_gaps(baker, group.copy);

    if (track != VR_NONE || node->type->is_extension) {
        bool has_name = track != VR_NONE && node != self->clip->animator->node && !vr_is_connection(node);
        vr_bake_replace(baker, node, has_name ? vr_bake_clip_transform(self->clip, track) : NULL, "");
    } else if (group.has_lost_some) {
        vr_bake_record_of(baker, node)->flags |= VR_BAKE_HOLLOWED;
    }
    if (track != VR_NONE) {
        add_tracked_piece(self, track, group.copy, &self->showings.items[frame]);
        return NULL;
    }
    const vr_MFNode *left = baked_children(group.copy);
    return !group.copy ? node : left && left->count == 0 && group.has_lost_some ? NULL : group.copy;
}

static vr_node *rebuild_node(piece_builder *self, vr_node *written, stage_cursor at, bool is_open)
{
    vr_baker *baker = self->baker;
    vr_node *node = vr_node_resolve(written);
    const vr_role *role = vr_role_of(node);
    if (!node || !vr_bake_descend(baker, node))
        return NULL;
    if ((role->plane || role->fog) && role->reach != VR_REACH_WORLD && has_frames_inside(self, at))
        vr_node_warn(node, "its effect on the vob systems beside it is not baked");
    vr_node *result;
    if (role->shape || (role->director && !role->system && !is_open))
        result = rebuild_shape(self, node, at);
    else if (role->children || role->matrix || role->system)
        result = rebuild_group(self, node, at);
    else
        result = role->light ? rebuild_light(self, node, at) : vr_bake_node(baker, node);
    baker->depth--;
    if (result == node && !vr_bake_is_needed(baker, written))
        return written;
    vr_bake_dissolve(baker, written);
    return result;
}

/* A piece is shown while any of its shapes is. One with none, and the root's, also while its scene leads. */
static void find_showings(piece_builder *self)
{
    const vr_bake_clip_scene *scene = self->scene;
    const vr_stage *stage = scene->view->stage;
    if (!vr_bake_check(self->baker, VR_RESIZE(self->showings, stage->frames.count)))
        return;
    memset(self->showings.items, 0, self->showings.count * sizeof *self->showings.items);
    for (size_t i = 0; i < stage->content.count; i++) {
        uint32_t frame = stage->content.items[i].frame;
        while (scene->tracks.items[frame] == VR_NONE)
            frame = stage->frames.items[frame].parent;
        if (!stage->content.items[i].node->type->role->draws_itself)
            vr_visibility_join(self->baker, &self->showings.items[frame],
                               &scene->shape_tracks.items[scene->view->first_vobs.items[i]].visibility);
    }
    for (size_t frame = 0; frame < self->showings.count; frame++)
        if (frame == 0 || self->showings.items[frame].count == 0)
            vr_visibility_join(self->baker, &self->showings.items[frame], &scene->leading);
}

static void build_scene(piece_builder *self, const vr_bake_clip_scene *scene)
{
    self->scene = scene;
    self->next_frame = 1;
    self->next_use = self->next_level = 0;
    find_showings(self);
    vr_node *root = scene->view->root;
    vr_node *group = vr_bake_make(self->baker, "Group");
    if (group) {
        bool is_open = root == self->clip->animator->node || vr_node_as(root, vr_type_VobScene());
        vr_bake_add_child(self->baker, group, rebuild_node(self, root, (stage_cursor){0, NO_CELLS}, is_open));
        add_tracked_piece(self, scene->tracks.items[0], group, &self->showings.items[0]);
    }
    for (size_t i = 0; i < self->showings.count; i++)
        VR_FREE(self->showings.items[i]);
    self->showings.count = 0;
}

static int by_track(const void *a, const void *b)
{
    const piece *p = a;
    const piece *q = b;
    if (p->track != q->track)
        return p->track < q->track ? -1 : 1;
    return (p->group->index > q->group->index) - (p->group->index < q->group->index);
}

static void place_piece(piece_builder *self, const piece *each, vr_node *transform)
{
    const vr_MFNode *children = baked_children(each->group);
    vr_node *content = children->count == 1 ? children->items[0] : each->group;
    vr_bake_add_child(self->baker, transform,
                      vr_timeline_gate(&self->clip->timeline, &each->visibility, content));
}

/* Pieces in one Transform that hold the same nodes become one. */
static void place_pieces(piece_builder *self, piece *pieces, size_t count, vr_node *transform)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t k = i + 1; pieces[i].visibility.count > 0 && k < count; k++) {
            if (vr_value_equal(VR_MFNode, baked_children(pieces[i].group), baked_children(pieces[k].group))) {
                vr_visibility_join(self->baker, &pieces[i].visibility, &pieces[k].visibility);
                pieces[k].visibility.count = 0;
            }
        }
        place_piece(self, &pieces[i], transform);
    }
}

/* A keyed system gets its Transform even if nothing is in it, for the author to route from or add to. */
static void assemble(piece_builder *self, vr_node *top)
{
    vr_bake_clip *clip = self->clip;
    if (self->pieces.count > 0)
        qsort(self->pieces.items, self->pieces.count, sizeof(piece), by_track);
    size_t end = 0;
    for (uint32_t i = 0; !self->baker->failed && i < clip->tracks.count; i++) {
        const vr_transform_track *track = &clip->tracks.items[i];
        size_t first = end;
        while (end < self->pieces.count && self->pieces.items[end].track == i)
            end++;
        if (first == end && !(track->path && *track->path && !track->is_split))
            continue;
        vr_node *transform = vr_bake_clip_transform(clip, i);
        vr_timeline_move(&clip->timeline, &track->motion, transform);
        vr_bake_add_child(self->baker, top, transform);
        if (first < end)
            place_pieces(self, self->pieces.items + first, end - first, transform);
    }
}

vr_node *vr_bake_clip_build(vr_bake_clip *clip)
{
    piece_builder self = {.baker = clip->timeline.baker, .clip = clip};
    for (size_t i = 0; !self.baker->failed && i < clip->scenes.count; i++)
        build_scene(&self, &clip->scenes.items[i]);
    vr_node *top = vr_bake_make(self.baker, "Group");
    assemble(&self, top);
    for (size_t i = 0; i < self.pieces.count; i++)
        VR_FREE(self.pieces.items[i].visibility);
    VR_FREE(self.pieces);
    VR_FREE(self.showings);
    VR_FREE(self.sensors);
    return top;
}
