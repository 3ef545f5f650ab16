/* Places the eye: at the bound viewpoint, moved by the user's offset, or gliding there. */
#include "scene/viewer/state.h"

static vr_viewpoint *bound_viewpoint(const vr_viewer *viewer)
{
    return (vr_viewpoint *)vr_viewer_bound(viewer, VR_STACK_VIEWPOINT);
}

vr_offset *vr_eye_offset(vr_viewer *viewer)
{
    if (viewer->stacks[VR_STACK_VIEWPOINT].count == 0)
        return &viewer->free_offset;
    return &VR_LAST(viewer->stacks[VR_STACK_VIEWPOINT]).offset;
}

vr_lens vr_eye_goal(vr_viewer *viewer)
{
    return vr_lens_moved(&viewer->base, vr_eye_offset(viewer));
}

static void show(vr_viewer *viewer, const vr_lens *eye)
{
    if (vr_lens_equal(eye, &viewer->eye))
        return;
    viewer->eye = *eye;
    viewer->senses.stale = true;
    vr_scene_redraw(viewer->scene);
}

static void end_transition(vr_viewer *viewer)
{
    vr_node *info = vr_viewer_bound(viewer, VR_STACK_NAVIGATION);
    if (info)
        vr_role_of(info)->bindable->arrived(info);
}

static void show_glide(vr_viewer *viewer)
{
    vr_glide *glide = &viewer->glide;
    vr_lens eye = vr_eye_goal(viewer);
    if (glide->duration > 0) {
        if (isnan(glide->start) && viewer->graph->ticking)
            glide->start = viewer->graph->now;
        double elapsed = isnan(glide->start) ? 0 : viewer->graph->now - glide->start;
        float t = vr_clamp((float)(elapsed / glide->duration), 0, 1);
        eye = vr_lens_blend(&glide->from, &eye, glide->eased ? t * t * (3 - 2 * t) : t);
        if (t >= 1) {
            glide->duration = 0;
            if (glide->ends_transition)
                end_transition(viewer);
        }
    }
    show(viewer, &eye);
}

void vr_eye_move(vr_viewer *viewer, const vr_lens *goal, double seconds)
{
    if (!vr_lens_is_finite(goal))
        return;
    *vr_eye_offset(viewer) = vr_lens_offset(&viewer->base, goal);
    if (seconds > 0) {
        bool ends_transition = viewer->glide.duration > 0 && viewer->glide.ends_transition;
        viewer->glide = (vr_glide){viewer->eye, NAN, seconds, true, ends_transition};
    }
    show_glide(viewer);
}

static void arrive(vr_viewer *viewer, const vr_viewpoint *viewpoint)
{
    vr_arrival arrival = viewer->arrival;
    viewer->arrival = VR_ARRIVED;
    viewer->glide.duration = 0;
    if (arrival == VR_AT_ONCE || viewer->graph->stamp == viewer->first_stamp)
        return;

    vr_offset *offset = vr_eye_offset(viewer);
    if (viewpoint && !viewpoint->jump && arrival != VR_BY_USER) {
        *offset = vr_lens_offset(&viewer->base, &viewer->eye);
        return;
    }
    if (viewpoint && arrival != VR_BY_RETURN && !viewpoint->retainUserOffsets)
        *offset = VR_NO_OFFSET;

    /* VRML97 has no transitions, so there an event makes the view jump. */
    vr_navigation navigation = vr_viewer_navigation(viewer);
    bool by_user = arrival == VR_BY_USER;
    bool jumps = !by_user && viewpoint && vr_node_version(&viewpoint->base) == VR_VRML97;
    if (jumps || !(navigation.transition_time > 0))
        end_transition(viewer);
    else
        viewer->glide =
            (vr_glide){viewer->eye, NAN, navigation.transition_time, navigation.eased || by_user, true};
}

static void frame_if_asked(vr_viewer *viewer, const vr_viewpoint *viewpoint)
{
    bool was_framed = viewer->framed;
    viewer->framed = viewpoint && viewpoint->viewAll;
    if (!viewer->framed || was_framed)
        return;
    const vr_draw_list *list = vr_scene_draw_list(viewer->scene);
    if (!list)
        return;
    vr_lens framing = vr_lens_framing(&viewer->base, vr_viewer_aspect(viewer), list->box);
    *vr_eye_offset(viewer) = vr_lens_offset(&viewer->base, &framing);
}

bool vr_eye_is_stale(const vr_viewer *viewer)
{
    if (viewer->eye_stale || viewer->arrival != VR_ARRIVED || viewer->glide.duration > 0)
        return true;
    const vr_node *viewpoint = vr_viewer_bound(viewer, VR_STACK_VIEWPOINT);
    return viewpoint && (viewpoint->revision != viewer->viewpoint_revision ||
                         viewer->scene->marks_revision != viewer->marks_revision);
}

void vr_eye_place(vr_viewer *viewer)
{
    if (!vr_eye_is_stale(viewer))
        return;
    viewer->eye_stale = false;
    viewer->marks_revision = viewer->scene->marks_revision;

    const vr_viewpoint *viewpoint = bound_viewpoint(viewer);
    bool is_new = viewer->arrival != VR_ARRIVED;
    viewer->base = vr_lens_default();
    if (viewpoint) {
        vr_mat4 frame;
        if (vr_scene_locate(viewer->scene, &viewpoint->base, &frame) || is_new)
            viewer->frame = frame;
        viewer->viewpoint_revision = viewpoint->base.revision;
        viewer->base = vr_lens_of(&viewpoint->base, &viewer->frame);
    }
    if (viewer->has_stand_in)
        viewer->base = viewer->stand_in;
    if (is_new) {
        viewer->framed = viewer->arrival == VR_BY_RETURN;
        arrive(viewer, viewpoint);
    }
    frame_if_asked(viewer, viewpoint);
    show_glide(viewer);
}

void vr_viewer_stand_in(vr_viewer *viewer, const vr_lens *lens)
{
    if (lens && !vr_lens_is_finite(lens))
        lens = NULL;
    if (lens ? viewer->has_stand_in && vr_lens_equal(lens, &viewer->stand_in) : !viewer->has_stand_in)
        return;
    viewer->has_stand_in = lens != NULL;
    viewer->eye_stale = true;
    if (lens)
        viewer->stand_in = *lens;
}

void vr_viewer_visit(vr_viewer *viewer, vr_node *viewpoint)
{
    if (vr_viewer_bound(viewer, VR_STACK_VIEWPOINT) == viewpoint)
        viewer->arrival = VR_BY_USER;
    else
        vr_stacks_bind(viewer, viewpoint, VR_BY_USER);
}
