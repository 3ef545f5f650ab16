/* Files that the host program supplies through vr_world_options. None of them is on a disk. */
#include "unit.h"

#include "vobroute.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16 };

typedef struct host_file {
    const char *path, *bytes;
    size_t size;
} host_file;

#define FILE_OF(path, literal)             \
    {                                      \
        path, literal, sizeof(literal) - 1 \
    }

static const host_file files[] = {
    FILE_OF("deck/main.x3d", "<X3D><Scene><Inline url='\"absent.wrl\" \"parts/wall.wrl\"'/>"
                             "<WorldInfo DEF='AFTER' title='read on'/></Scene></X3D>"),
    FILE_OF("deck/parts/wall.wrl",
            "#VRML V2.0 utf8\nShape { geometry Box { size 20 20 1 } appearance Appearance {"
            " texture ImageTexture { url \"../images/blue%20dot.gif\" } } }"),
    FILE_OF("deck/images/blue dot.gif",
            "GIF89a\1\0\1\0\x80\0\0\0\0\xff\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"),
    FILE_OF("proto.wrl", "#VRML V2.0 utf8\nEXTERNPROTO P [ eventOut SFInt32 n ] \"lib/p.wrl\" DEF P P {}"),
    FILE_OF("lib/p.wrl", "#VRML V2.0 utf8\nPROTO P [ eventOut SFInt32 n ] { Script { eventOut SFInt32 n IS n "
                         "url \"p.js\" } }"),
    FILE_OF("lib/p.js", "function initialize() { n = 42; }"),
    FILE_OF("loop.wrl", "#VRML V2.0 utf8\nInline { url \"x/../loop.wrl\" }"),
};

typedef struct host {
    char *lent; /* the bytes that were last handed out */
    char messages[1024];
} host;

/* Each call takes back the bytes of the last, as the contract allows. */
static bool read_from_table(const char *path, const void **bytes, size_t *size, void *user)
{
    host *self = user;
    free(self->lent);
    self->lent = NULL;
    for (size_t i = 0; i < sizeof files / sizeof files[0] && !self->lent; i++) {
        if (strcmp(path, files[i].path) != 0)
            continue;
        self->lent = malloc(files[i].size);
        assert_non_null(self->lent);
        *bytes = memcpy(self->lent, files[i].bytes, files[i].size);
        *size = files[i].size;
    }
    return self->lent != NULL;
}

static void keep_message(const vr_diagnostic *diagnostic, void *user)
{
    host *self = user;
    size_t used = strlen(self->messages);
    snprintf(self->messages + used, sizeof self->messages - used, "%s: %s\n", diagnostic->origin.file,
             diagnostic->message);
}

static vr_world *hosted_world(host *self)
{
    return vr_world_create(
        &(vr_world_options){.report = keep_message, .read = read_from_table, .user = self});
}

static void end_hosted(vr_world *world, host *self)
{
    vr_world_free(world);
    free(self->lent);
}

static const char *text_of(vr_world *world, const char *name, const char *field)
{
    vr_node_id node;
    const char *text = NULL;
    assert_int_equal(vr_world_find(world, name, &node), VR_OK);
    assert_int_equal(vr_world_get_text(world, node, field, &text), VR_OK);
    return text;
}

static void a_scene_its_inline_and_its_texture_come_from_the_callback(void **state)
{
    (void)state;
    host self = {0};
    vr_world *world = hosted_world(&self);
    uint8_t rgba[4 * SIDE * SIDE];
    assert_int_equal(vr_world_load_file(world, "deck/main.x3d"), VR_OK);
    assert_int_equal(vr_world_set_viewport(world, SIDE, SIDE), VR_OK);
    assert_int_equal(vr_world_tick(world, VR_EPOCH), VR_OK);
    assert_int_equal(vr_world_rasterize(world, rgba, sizeof rgba), VR_OK);
    assert_memory_equal(rgba + 4 * (SIDE * SIDE / 2 + SIDE / 2), "\0\0\xFF\xFF", 4);
    assert_string_equal(text_of(world, "AFTER", "title"), "\"read on\"");
    assert_string_equal(vr_world_file_at(world, 2), "deck/images/blue dot.gif");
    assert_string_equal(self.messages, "");
    end_hosted(world, &self);
}

static void so_do_an_externproto_and_its_script(void **state)
{
    (void)state;
    host self = {0};
    vr_world *world = hosted_world(&self);
    assert_int_equal(vr_world_load_file(world, "proto.wrl"), VR_OK);
    assert_int_equal(vr_world_tick(world, VR_EPOCH), VR_OK);
    assert_string_equal(text_of(world, "P", "n"), "42");
    end_hosted(world, &self);
}

static void a_file_that_the_host_lacks_is_not_sought_on_disk(void **state)
{
    (void)state;
    char path[] = "/tmp/vobroute-host-XXXXXX";
    FILE *real = fdopen(mkstemp(path), "w");
    assert_non_null(real);
    fputs("Group {}", real);
    fclose(real);
    host self = {0};
    vr_world *hosted = hosted_world(&self);
    vr_world *local = vr_world_create(NULL);
    vr_status from_host = vr_world_load_file(hosted, path), from_disk = vr_world_load_file(local, path);
    remove(path);
    assert_int_equal(from_disk, VR_OK);
    assert_int_equal(from_host, VR_BAD_INPUT);
    assert_non_null(strstr(self.messages, "there is no such file"));
    vr_world_free(local);
    end_hosted(hosted, &self);
}

static void a_hosted_inline_that_holds_itself_is_cut(void **state)
{
    (void)state;
    host self = {0};
    vr_world *world = hosted_world(&self);
    assert_int_equal(vr_world_load_file(world, "loop.wrl"), VR_OK);
    assert_non_null(strstr(self.messages, "would inline itself"));
    end_hosted(world, &self);
}

static void a_hosted_file_counts_against_the_limit_of_bytes(void **state)
{
    (void)state;
    host self = {0};
    vr_world *world = hosted_world(&self);
    assert_int_equal(vr_world_set_limit(world, "max-bytes", 50), VR_OK);
    assert_int_equal(vr_world_load_file(world, "deck/main.x3d"), VR_OVER_LIMIT);
    end_hosted(world, &self);
}

TEST_GROUP(host_files, cmocka_unit_test(a_scene_its_inline_and_its_texture_come_from_the_callback),
           cmocka_unit_test(so_do_an_externproto_and_its_script),
           cmocka_unit_test(a_file_that_the_host_lacks_is_not_sought_on_disk),
           cmocka_unit_test(a_hosted_inline_that_holds_itself_is_cut),
           cmocka_unit_test(a_hosted_file_counts_against_the_limit_of_bytes));
