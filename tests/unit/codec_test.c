#include "codec/build/builder.h"
#include "codec/versions.h"
#include "codec/write/write.h"
#include "nodes/list.h"
#include "seeded.h"
#include "unit.h"

#include <stdio.h>
#include <string.h>

/* Scopes are templates here, so that nodes only hold their values. */
typedef struct bench {
    vr_log log;
    vr_graph *graph;
    size_t errors;
    seeded dice;
    vr_encoding encoding;
    VR_ARRAY(vr_node *) made;
} bench;

static void count_errors(vr_log *log, vr_level level, vr_place place, const char *message)
{
    (void)place, (void)message;
    ((bench *)log->user)->errors += level == VR_LEVEL_ERROR;
}

static void begin(bench *self)
{
    self->log = (vr_log){.listener = count_errors, .user = self};
    vr_quotas quotas = vr_quotas_default();
    self->graph = vr_graph_create(&self->log, &quotas, vr_builtin_nodes());
    assert_non_null(vr_loader_create(self->graph));
}

static void end(bench *self)
{
    vr_graph_clear(self->graph);
    vr_loader_free(self->graph->loader);
    vr_graph_free(self->graph);
    vr_log_free(&self->log);
    VR_FREE(self->made);
}

/* NULL if the text is refused. */
static vr_scope *load(bench *self, const char *text, size_t length)
{
    vr_scope *scope = vr_scope_create(self->graph, true);
    if (vr_load(self->graph->loader, scope, &(vr_source){.text = text, .length = length}))
        return scope;
    vr_scope_free(scope);
    return NULL;
}

static void random_string(bench *self, vr_string *string)
{
    static const char *const pieces[] = {"a",     " ",  "\"", "\\",  "'", "<", "&",        "\n",
                                         "\t",    "#",  ",",  "]]>", "[", "}", "\xC3\xBC", "\xF0\x9F\x90\xAC",
                                         "&amp;", "#/*"};
    vr_buffer text = {0};
    for (uint32_t i = seeded_below(&self->dice, 6); i > 0; i--)
        vr_buffer_add(&text, pieces[seeded_below(&self->dice, VR_COUNT_OF(pieces))]);
    assert_true(vr_string_set(string, vr_buffer_chars(&text), text.length));
    vr_buffer_free(&text);
}

static void random_image(bench *self, vr_field_image *image)
{
    image->width = (int32_t)seeded_below(&self->dice, 3);
    image->height = (int32_t)seeded_below(&self->dice, 3);
    image->components = 4;
    assert_true(vr_list_edit(VR_MFInt32, &image->pixels, (size_t)(image->width * image->height)));
    for (size_t i = 0; i < image->pixels.count; i++)
        image->pixels.items[i] = (int32_t)seeded_bits(&self->dice);
}

/* A node that was made earlier and that the field takes, or NULL. */
static vr_node *random_child(bench *self, const vr_field *field)
{
    for (int tries = 0; tries < 20 && self->made.count > 0; tries++) {
        vr_node *node = self->made.items[seeded_below(&self->dice, self->made.count)];
        if (vr_field_accepts(field, node->type))
            return node;
    }
    return NULL;
}

static void random_value(bench *self, const vr_field *field, void *value)
{
    const vr_type_info *info = &vr_types[field->type];
    vr_value_clear(field->type, value);
    if (info->scalar == VR_SCALAR_NODE) {
        for (int i = 0; i < 2; i++) {
            vr_node *child = random_child(self, field);
            if (field->type == VR_SFNode)
                vr_value_assign(VR_SFNode, value, &child);
            else if (child)
                assert_true(vr_list_append(VR_MFNode, value, &child));
        }
        return;
    }
    if (vr_type_is_list(field->type))
        assert_true(vr_list_edit(field->type, value, seeded_below(&self->dice, 20)));
    vr_list list = vr_value_items(field->type, value);
    for (size_t i = 0; i < list.count * info->width; i++) {
        uint64_t bits = seeded_bits(&self->dice);
        double number = ldexp((double)(int64_t)bits, (int)(bits % 120) - 120);
        if (info->scalar == VR_SCALAR_BOOL)
            ((bool *)list.items)[i] = bits & 1;
        else if (info->scalar == VR_SCALAR_INT32)
            ((int32_t *)list.items)[i] = (int32_t)bits;
        else if (info->scalar == VR_SCALAR_FLOAT)
            ((float *)list.items)[i] = (float)number;
        else if (info->scalar == VR_SCALAR_DOUBLE)
            ((double *)list.items)[i] = number;
        else if (info->scalar == VR_SCALAR_STRING)
            random_string(self, (vr_string *)list.items + i);
        else
            random_image(self, (vr_field_image *)list.items + i);
    }
}

static bool can_hold(const bench *self, const vr_node_type *type, const vr_field *field)
{
    return self->encoding != VR_ENCODING_VRML97 ||
           (field != type->fields && (!vr_vrml97_has_node(type) || vr_vrml97_field_name(type, field)));
}

static void add_random_node(bench *self, vr_scope *scope)
{
    vr_node_list types = vr_builtin_nodes();
    const vr_node_type *type = types.types[seeded_below(&self->dice, types.count)]();
    if (type->declares_fields)
        return;
    vr_node *node = vr_node_create(self->graph, type, (vr_place){0}, true);
    for (size_t i = 0; i < type->field_count; i++) {
        const vr_field *field = &type->fields[i];
        if (vr_has_initial_value(field) && can_hold(self, type, field) && seeded_below(&self->dice, 2))
            random_value(self, field, vr_node_value(node, field));
    }
    char name[32];
    snprintf(name, sizeof name, "N%zu", self->made.count);
    assert_true(vr_scope_define(scope, name, node) && vr_scope_add_root(scope, node) &&
                VR_PUSH(self->made, node));
    vr_node_release(node);
}

static vr_route_end random_end(bench *self)
{
    vr_node *node = self->made.items[seeded_below(&self->dice, self->made.count)];
    return (vr_route_end){.node = node,
                          .field = &node->type->fields[seeded_below(&self->dice, node->type->field_count)]};
}

static vr_scope *random_scene(bench *self)
{
    vr_scope *scope = vr_scope_create(self->graph, true);
    while (self->made.count < 25)
        add_random_node(self, scope);
    for (int i = 0; i < 500; i++) {
        vr_route_statement route = {.from = random_end(self), .to = random_end(self)};
        if (route.from.field->type == route.to.field->type && (route.from.field->access & VR_OUT) &&
            (route.to.field->access & VR_IN) && can_hold(self, route.from.node->type, route.from.field) &&
            can_hold(self, route.to.node->type, route.to.field))
            assert_true(vr_scope_add_route(scope, route));
    }
    return scope;
}

static bool same_end(vr_route_end a, vr_route_end b)
{
    return a.node->name == b.node->name && a.field == b.field;
}

/* Every node is a root with a name, so children are compared by name: that shows that sharing is kept. */
static void assert_same_node(const vr_node *a, const vr_node *b)
{
    assert_ptr_equal(a->type, b->type);
    assert_ptr_equal(a->name, b->name);
    for (size_t i = 0; i < a->type->field_count; i++) {
        const vr_field *field = &a->type->fields[i];
        vr_list first = vr_value_items(field->type, vr_node_value(a, field));
        vr_list second = vr_value_items(field->type, vr_node_value(b, field));
        bool same = vr_is_node_type(field->type)
                        ? first.count == second.count
                        : vr_value_equal(field->type, vr_node_value(a, field), vr_node_value(b, field));
        for (size_t k = 0; same && vr_is_node_type(field->type) && k < first.count; k++) {
            const vr_node *x = ((vr_node **)first.items)[k];
            const vr_node *y = ((vr_node **)second.items)[k];
            same = x && y ? x->name == y->name : x == y;
        }
        if (!same)
            fail_msg("%s.%s differs", a->type->name, field->name);
    }
}

static void writing_then_reading_gives_the_same_graph(void **state)
{
    (void)state;
    size_t routes = 0;
    for (uint64_t seed = 0; seed < 240; seed++) {
        bench self = {.dice = {seed}, .encoding = (vr_encoding)(seed % 3)};
        begin(&self);
        vr_scope *written = random_scene(&self);
        vr_buffer text = {0};
        assert_true(vr_write_scope(&text, written, self.encoding, NULL));
        vr_scope *read = load(&self, text.chars, text.length);
        assert_non_null(read);

        assert_int_equal(read->roots.count, written->roots.count);
        for (size_t i = 0; i < read->roots.count; i++)
            assert_same_node(written->roots.items[i], read->roots.items[i]);
        assert_int_equal(read->routes.count, written->routes.count);
        for (size_t i = 0; i < read->routes.count; i++, routes++) {
            assert_true(same_end(read->routes.items[i].from, written->routes.items[i].from));
            assert_true(same_end(read->routes.items[i].to, written->routes.items[i].to));
        }
        vr_buffer_free(&text);
        vr_scope_free(written);
        vr_scope_free(read);
        end(&self);
    }
    assert_true(routes > 1000);
}

static const char every_statement[] =
    "#X3D V3.3 utf8\nPROFILE Full COMPONENT Text:1 UNIT angle degree 0.0174533 META \"a\" \"b\" #/* c\n*/#\n"
    "EXTERNPROTO E [ inputOnly SFFloat set_fraction ] [ \"urn:vobroute:node:ScalarInterpolator\" \"e.wrl\" "
    "]\n"
    "PROTO P [ inputOutput SFVec3f at 1 2 3 initializeOnly MFNode in [ Group {} ] outputOnly SFTime out ] {\n"
    "  DEF T Transform { translation IS at children IS in }\n"
    "  DEF S Script { outputOnly SFTime o IS out initializeOnly SFNode me USE S url \"ecmascript: "
    "\\\"x\\\"\" } }\n"
    "DEF A P { at 0 -1e3 .5 in [ DEF B E {} Shape { appearance Appearance { texture PixelTexture {\n"
    "  image 1 2 1 0xFF 0 } } geometry NULL } ] } DEF I Inline { load FALSE } IMPORT I.X AS Y EXPORT A AS Z\n"
    "DEF C TimeSensor { loop TRUE } ROUTE C.fraction_changed TO B.set_fraction ROUTE A.out TO Y.startTime\n";

static void assert_every_prefix_is_answered(const char *text, size_t length)
{
    size_t refused = 0;
    for (size_t cut = 0; cut <= length; cut++) {
        bench self = {0};
        begin(&self);
        vr_scope *scope = load(&self, text, cut);
        assert_int_equal(self.errors, scope ? 0 : 1);
        assert_true(cut < length || (scope && scope->roots.count == 3 && self.log.warnings == 0));
        refused += !scope;
        vr_scope_free(scope);
        end(&self);
    }
    assert_true(refused > length / 2);
}

static void every_prefix_of_a_file_gives_one_error_or_a_scene(void **state)
{
    (void)state;
    assert_every_prefix_is_answered(every_statement, strlen(every_statement));

    bench self = {0};
    begin(&self);
    vr_scope *scope = load(&self, every_statement, strlen(every_statement));
    vr_buffer xml = {0};
    assert_true(vr_write_scope(&xml, scope, VR_ENCODING_XML, NULL));
    assert_every_prefix_is_answered(xml.chars, xml.length);
    vr_buffer_free(&xml);
    vr_scope_free(scope);
    end(&self);
}

/* The reader takes its input in blocks of 32 KiB, so each byte of the sample is put at a block's end in turn.
 */
static void nothing_is_lost_at_the_end_of_a_block(void **state)
{
    (void)state;
    static const char sample[] =
        "WorldInfo { # r\r\n info [\"a \\\" \xF0\x9F\x90\xAC\r\n\xFC\"] }\r\n#/* x */#"
        "Coordinate { point [ 1.25 -20 3e2, 4 5 6 ] }";
    for (size_t shift = 0; shift < sizeof sample; shift++) {
        bench self = {0};
        begin(&self);
        vr_buffer text = {0};
        vr_buffer_format(&text, "#X3D V4.0 utf8\n%*s%s", (int)(65536 - 15 - shift), "", sample);
        vr_scope *scope = load(&self, text.chars, text.length);
        assert_true(scope && scope->roots.count == 2 && self.log.warnings == 0);

        const vr_node *about = scope->roots.items[0];
        const vr_MFString *info = vr_node_value(about, vr_node_type_field(about->type, "info"));
        assert_string_equal(vr_chars(info->items[0]), "a \" \xF0\x9F\x90\xAC\n\xC3\xBC");
        const vr_node *coordinate = scope->roots.items[1];
        const vr_MFVec3f *point = vr_node_value(coordinate, vr_node_type_field(coordinate->type, "point"));
        assert_int_equal(point->count, 2);
        assert_memory_equal(point->items, ((float[]){1.25f, -20, 300, 4, 5, 6}), 6 * sizeof(float));
        assert_int_equal(coordinate->place.line, 5);
        assert_int_equal(coordinate->place.column, 10);
        vr_buffer_free(&text);
        vr_scope_free(scope);
        end(&self);
    }
}

TEST_GROUP(codec, cmocka_unit_test(writing_then_reading_gives_the_same_graph),
           cmocka_unit_test(every_prefix_of_a_file_gives_one_error_or_a_scene),
           cmocka_unit_test(nothing_is_lost_at_the_end_of_a_block));
