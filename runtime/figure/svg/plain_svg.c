#include "figure/svg/plain_svg.h"

#include "base/number.h"
#include "field/css_color.h"
#include "figure/svg/xml_tree.h"
#include "geom/flat/path_data.h"

enum { DEEPEST = 300, MOST_VISITS = 2000000 };

typedef struct svg_reader {
    vr_svg_visitor *visit;
    void *user;
    vr_map ids;
    size_t visits;
    vr_plain_svg_result result;
} svg_reader;

/* What an element inherits. */
typedef struct svg_state {
    vr_svg_shape shape;
    float fill_opacity, stroke_opacity, opacity;
    int depth;
} svg_state;

static void read_element(svg_reader *self, xmlNode *element, svg_state state);

static void give_up(svg_reader *self, vr_plain_svg_result why)
{
    self->result = why > self->result ? why : self->result;
}

/* Reads up to `most`, from NULL too, and returns how many there were. */
static size_t read_svg_numbers(const char *at, float *numbers, size_t most)
{
    size_t count = 0;
    while (at && count < most && (at = vr_parse_float(at + strspn(at, " ,%\t\n"), &numbers[count])))
        count++;
    return count;
}

static float number_of(const xmlNode *element, const char *name, float otherwise)
{
    read_svg_numbers(vr_svg_property(element, name), &otherwise, 1);
    return otherwise;
}

static vr_box rectangle_of(const xmlNode *element)
{
    vr_vec3 corner = {number_of(element, "x", 0), number_of(element, "y", 0), 0};
    return (vr_box){corner, vr_add(corner, (vr_vec3){number_of(element, "width", 0),
                                                     number_of(element, "height", 0), 0})};
}

static bool view_box_of(const xmlNode *element, vr_box *box)
{
    float n[4];
    bool has = read_svg_numbers(vr_xml_attribute(element, "viewBox"), n, 4) == 4;
    if (has)
        *box = (vr_box){{n[0], n[1], 0}, {n[0] + n[2], n[1] + n[3], 0}};
    return has;
}

static void apply_map(svg_state *state, vr_plane_map inner)
{
    state->shape.map = vr_plane_map_mul(&state->shape.map, &inner);
}

static void apply_transform(svg_state *state, const char *at)
{
    for (const char *open; at && (open = strchr(at, '(')); at = strchr(open, ')')) {
        float n[6] = {0};
        size_t count = read_svg_numbers(open + 1, n, 6);
        at += strspn(at, "), ");
        float cosine = cosf(n[0] * VR_PI_F / 180), sine = sinf(n[0] * VR_PI_F / 180);
        if (vr_begins_with(at, "matrix"))
            apply_map(state, (vr_plane_map){{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}});
        else if (vr_begins_with(at, "translate"))
            apply_map(state, vr_plane_map_of(1, (vr_vec2){n[0], n[1]}));
        else if (vr_begins_with(at, "scale"))
            apply_map(state, (vr_plane_map){{n[0], 0}, {0, n[count > 1]}, {0, 0}});
        else if (vr_begins_with(at, "rotate"))
            apply_map(state, (vr_plane_map){{cosine, sine}, {-sine, cosine}, {0, 0}});
    }
}

static uint64_t key_of_id(const char *id, size_t length)
{
    return vr_hash_bytes(0, id, length) | 1;
}

/* From "#id" or "url(#id)". */
static xmlNode *referred_to(const svg_reader *self, const char *reference)
{
    const char *id = reference ? strchr(reference, '#') : NULL;
    const vr_map_slot *slot = id ? vr_map_find(&self->ids, key_of_id(id + 1, strcspn(id + 1, ")"))) : NULL;
    return slot ? slot->pointer : NULL;
}

static void read_color(svg_reader *self, svg_state *state, const char *value, vr_vec4 *color)
{
    char word[32] = "";
    float n[4];
    if (!value || vr_begins_with(value, "currentColor")) {
        color->w = value ? 1 : color->w;
        return;
    }
    memcpy(word, value, vr_min_size(strcspn(value, "; "), sizeof word - 1));
    float full = strchr(word, '%') ? 100 : 255;
    if (vr_begins_with(value, "rgb(") && read_svg_numbers(value + strlen("rgb("), n, 3) == 3)
        *color = (vr_vec4){n[0] / full, n[1] / full, n[2] / full, 1};
    else if (vr_parse_css_color(word, n))
        *color = (vr_vec4){n[0], n[1], n[2], n[3]};
    else if (vr_begins_with(value, "url"))
        give_up(self, VR_SVG_IS_RICH);
    state->shape.has_own_color |= color->w > 0;
}

static void read_stroke(const xmlNode *element, vr_stroke *stroke)
{
    const char *join = vr_svg_property(element, "stroke-linejoin"),
               *cap = vr_svg_property(element, "stroke-linecap");
    if (join)
        stroke->join = *join == 'r' ? VR_JOIN_ROUND : *join == 'b' ? VR_JOIN_BEVEL : VR_JOIN_MITER;
    if (cap)
        stroke->cap = *cap == 'r' ? VR_CAP_ROUND : *cap == 's' ? VR_CAP_SQUARE : VR_CAP_BUTT;
    stroke->width = number_of(element, "stroke-width", stroke->width);
    stroke->miter_limit = vr_clamp(number_of(element, "stroke-miterlimit", stroke->miter_limit), 1, 100);
    stroke->dash_offset = number_of(element, "stroke-dashoffset", 0);
    stroke->dash_count = (uint32_t)read_svg_numbers(vr_svg_property(element, "stroke-dasharray"),
                                                    stroke->dashes, VR_MOST_DASHES);
}

static void clip_to(svg_state *state, vr_box box)
{
    vr_box a = state->shape.clip, b = vr_box_mapped(box, &state->shape.map);
    state->shape.clip = (vr_box){{vr_max(a.min.x, b.min.x), vr_max(a.min.y, b.min.y), 0},
                                 {vr_min(a.max.x, b.max.x), vr_min(a.max.y, b.max.y), 0}};
}

static void trace_element(const xmlNode *element, vr_spline *spline)
{
    if (vr_xml_is(element, "rect")) {
        vr_spline_add_box(spline, rectangle_of(element), number_of(element, "rx", 0));
    } else if (vr_xml_is(element, "line")) {
        vr_spline_move(spline, (vr_vec2){number_of(element, "x1", 0), number_of(element, "y1", 0)});
        vr_spline_line(spline, (vr_vec2){number_of(element, "x2", 0), number_of(element, "y2", 0)});
    } else if (vr_xml_attribute(element, "d")) {
        vr_parse_path_data(vr_xml_attribute(element, "d"), spline);
    }
}

static void apply_clip(svg_reader *self, svg_state *state, xmlNode *clip)
{
    const xmlNode *path = xmlChildElementCount(clip) == 1 ? xmlFirstElementChild(clip) : NULL;
    vr_spline spline = {0};
    if (path)
        trace_element(path, &spline);
    vr_box box = vr_spline_bounds(&spline);
    bool is_rectangle = spline.contours.count == 1 && state->shape.map.x.y == 0 && state->shape.map.y.x == 0;
    for (size_t i = 0; is_rectangle && i < spline.cubics.count; i++) {
        const vr_vec2 *p = spline.cubics.items[i].p;
        is_rectangle = (p[0].x == box.min.x || p[0].x == box.max.x) &&
                       (p[0].y == box.min.y || p[0].y == box.max.y) &&
                       (p[0].x == p[3].x || p[0].y == p[3].y) && vr_cubic_is_line(&spline.cubics.items[i]);
    }
    clip_to(state, box);
    give_up(self, spline.failed ? VR_SVG_OUT_OF_MEMORY : is_rectangle ? VR_SVG_IS_PLAIN : VR_SVG_IS_RICH);
    vr_spline_free(&spline);
}

/* Cairo writes an opacity as a mask that is one rectangle. */
static void apply_mask(svg_reader *self, svg_state *state, xmlNode *mask)
{
    while (xmlChildElementCount(mask) == 1)
        mask = xmlFirstElementChild(mask);
    const char *fill = vr_svg_property(mask, "fill");
    if (vr_xml_is(mask, "rect") && fill && vr_begins_with(fill, "rgb"))
        state->opacity *= number_of(mask, "fill-opacity", 1);
    else
        give_up(self, VR_SVG_IS_RICH);
}

static void inherit(svg_reader *self, const xmlNode *element, svg_state *state)
{
    vr_svg_shape *shape = &state->shape;
    apply_transform(state, vr_xml_attribute(element, "transform"));
    read_color(self, state, vr_svg_property(element, "fill"), &shape->paint.fill);
    read_color(self, state, vr_svg_property(element, "stroke"), &shape->paint.stroke_color);
    read_stroke(element, &shape->paint.stroke);
    state->fill_opacity = number_of(element, "fill-opacity", state->fill_opacity);
    state->stroke_opacity = number_of(element, "stroke-opacity", state->stroke_opacity);
    const char *rule = vr_svg_property(element, "fill-rule"), *id = vr_xml_attribute(element, "id");
    shape->paint.is_even_odd = rule ? *rule == 'e' : shape->paint.is_even_odd;
    shape->group = id ? id : shape->group;
    shape->name = vr_xml_attribute(element, "data-c");
    if (id && vr_begins_with(id, "glyph"))
        shape->paint.family = VR_LETTER_OUTLINE;
    xmlNode *clip = referred_to(self, vr_svg_property(element, "clip-path")),
            *mask = referred_to(self, vr_svg_property(element, "mask"));
    if (clip)
        apply_clip(self, state, clip);
    if (mask)
        apply_mask(self, state, mask);
    if (vr_svg_property(element, "filter") || vr_svg_property(element, "comp-op") ||
        vr_xml_is(element, "image"))
        give_up(self, VR_SVG_IS_RICH);
}

static void visit_shape(svg_reader *self, const xmlNode *element, svg_state *state)
{
    vr_spline spline = {0};
    vr_svg_shape *shape = &state->shape;
    bool has_text =
        vr_xml_is(element, "text") && element->children && element->children->type == XML_TEXT_NODE;
    trace_element(element, &spline);
    shape->spline = &spline;
    shape->text = has_text ? (const char *)element->children->content : NULL;
    /* MathJax leaves the rules of its tables to a style sheet. */
    if (vr_xml_attribute(element, "data-line") || vr_xml_attribute(element, "data-frame")) {
        shape->paint.fill.w = 0;
        shape->paint.stroke.width = 70;
    }
    shape->paint.fill.w *= state->fill_opacity * state->opacity;
    shape->paint.stroke_color.w *= shape->paint.stroke.width > 0 ? state->stroke_opacity * state->opacity : 0;
    if (spline.failed)
        give_up(self, VR_SVG_OUT_OF_MEMORY);
    else if (spline.cubics.count > 0 || has_text)
        self->visit(shape, self->user);
    vr_spline_free(&spline);
}

static void enter_viewport(const xmlNode *element, svg_state *state)
{
    vr_box area = rectangle_of(element), view = {{0, 0, 0}, vr_sub(area.max, area.min)};
    view_box_of(element, &view);
    if (vr_box_size2(area).x > 0 && vr_box_size2(area).y > 0)
        clip_to(state, area);
    apply_map(state, vr_plane_map_of(1, (vr_vec2){area.min.x - view.min.x, area.min.y - view.min.y}));
}

static void read_children(svg_reader *self, xmlNode *element, const svg_state *state)
{
    for (xmlNode *child = xmlFirstElementChild(element); child; child = xmlNextElementSibling(child))
        read_element(self, child, *state);
}

static void read_element(svg_reader *self, xmlNode *element, svg_state state)
{
    if (++state.depth > DEEPEST || ++self->visits > MOST_VISITS)
        give_up(self, VR_SVG_IS_RICH);
    if (self->result != VR_SVG_IS_PLAIN || vr_xml_is(element, "defs"))
        return;
    inherit(self, element, &state);
    xmlNode *used = vr_xml_is(element, "use") ? referred_to(self, vr_xml_attribute(element, "href")) : NULL;
    if (used) {
        apply_map(&state,
                  vr_plane_map_of(1, (vr_vec2){number_of(element, "x", 0), number_of(element, "y", 0)}));
        read_element(self, used, state);
    } else if (xmlFirstElementChild(element)) {
        if (vr_xml_is(element, "svg"))
            enter_viewport(element, &state);
        read_children(self, element, &state);
    } else if (self->result == VR_SVG_IS_PLAIN) {
        visit_shape(self, element, &state);
    }
}

vr_plain_svg_result vr_read_plain_svg(vr_bytes svg, vr_svg_visitor *visit, void *user, vr_box *view_box)
{
    int line;
    xmlDoc *document = vr_xml_tree_parse(svg, &line);
    xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    svg_reader self = {.visit = visit, .user = user, .result = root ? VR_SVG_IS_PLAIN : VR_SVG_IS_RICH};
    for (xmlNode *element = root; element; element = vr_xml_next(root, element)) {
        const char *id = vr_xml_attribute(element, "id");
        vr_map_slot *slot = id ? vr_map_add(&self.ids, key_of_id(id, strlen(id))) : NULL;
        if (slot)
            slot->pointer = element;
        else if (id)
            give_up(&self, VR_SVG_OUT_OF_MEMORY);
    }
    const vr_stroke stroke = {
        .width = 1, .join = VR_JOIN_MITER, .cap = VR_CAP_BUTT, .miter_limit = 4, .drawn = 1};
    const svg_state top = {{.map = vr_plane_map_of(1, (vr_vec2){0, 0}),
                            .clip = {VR_EMPTY_BOX.max, VR_EMPTY_BOX.min},
                            .paint = {.fill.w = 1, .stroke = stroke}},
                           1,
                           1,
                           1,
                           0};
    if (root) {
        view_box_of(root, view_box);
        read_children(&self, root, &top);
    }
    vr_map_free(&self.ids);
    xmlFreeDoc(document);
    return self.result;
}
