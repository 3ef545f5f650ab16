#include "codec/write/writer.h"

#include "codec/versions.h"

enum { DEEPEST_INDENT = 40 };

void vr_write_line(vr_writer *writer, const char *start)
{
    vr_buffer_add(writer->out, "\n");
    for (size_t i = vr_min_size(writer->indent, DEEPEST_INDENT); i > 0; i--)
        vr_buffer_add_bytes(writer->out, "  ", 2);
    vr_buffer_add(writer->out, start);
}

bool vr_write_descend(vr_writer *writer, const vr_node *node)
{
    vr_graph *graph = writer->graph;
    writer->failed = writer->failed || !vr_may_recurse(&graph->quotas, VR_QUOTA_NESTING, writer->depth + 1,
                                                       graph->log, node->place);
    writer->depth += !writer->failed;
    return !writer->failed;
}

const char *vr_write_profile(const vr_writer *writer)
{
    if (writer->head->profile)
        return writer->head->profile;
    for (size_t i = 0; i < writer->built_ins.count; i++) {
        if (!vr_vrml97_has_node(writer->built_ins.items[i]))
            return "Full";
    }
    return "Immersive";
}

bool vr_write_scope(vr_buffer *out, const vr_scope *scope, vr_encoding encoding, const char *path)
{
    static const vr_head no_head = {.version = VR_X3D_4_0};
    vr_graph *graph = scope->graph;
    vr_writer writer = {.out = out, .graph = graph, .encoding = encoding, .path = path};
    writer.head = scope == graph->root ? &graph->loader->head : &no_head;
    /* Of X3D's versions, 3.3 is the last that keeps VRML97's rules. */
    writer.version = writer.head->version == VR_VRML97 ? VR_X3D_3_3 : writer.head->version;
    if (encoding == VR_ENCODING_VRML97)
        writer.version = VR_VRML97;

    vr_write_make_plans(&writer, scope);
    if (!writer.failed) {
        vr_write_enter(&writer, scope);
        vr_format_of_encoding(encoding)->write(&writer, scope);
        vr_buffer_add(out, "\n");
    }
    vr_write_check(&writer, !out->failed && !writer.value.failed && !writer.scratch.failed);
    vr_write_free_plans(&writer);
    vr_map_free(&writer.reported);
    vr_buffer_free(&writer.value);
    vr_buffer_free(&writer.scratch);
    return !writer.failed;
}
