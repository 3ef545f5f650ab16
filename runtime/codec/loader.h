/* Reads scenes, in any encoding, into scopes. */
#pragma once

#include "graph/graph.h"
#include "io/io.h"

typedef struct vr_loader vr_loader;

/* Sets graph->loader. NULL when memory runs out. */
vr_loader *vr_loader_create(vr_graph *graph);
/* After vr_graph_clear, before vr_graph_free. Takes NULL. */
void vr_loader_free(vr_loader *loader);

/* A folder in which relative urls are looked for last. It is copied. False when memory runs out. */
bool vr_loader_set_library(vr_loader *loader, const char *folder);

/* Where files come from; the local file system at first. Unless `root` is NULL, none is opened outside that
 * folder and the library's, which must be set first. False when memory runs out. */
bool vr_loader_set_io(vr_loader *loader, vr_io io, const char *root);

/* What to load. Members that do not apply are zeroes. */
typedef struct vr_source {
    /* The file to read. With `text`, only the name for messages and the base for urls; may then be NULL. */
    const char *path;
    const char *text; /* needs no header line and no NUL */
    size_t length;
    /* The place that asks for it. Text with no path counts as standing there: it has that file's version and
     * base for urls, and sees the PROTOs at the top of that file. */
    vr_place origin;
    const vr_scope *protos; /* more PROTOs that it sees */
    bool is_optional;       /* if it cannot be read or parsed, that is a warning and no fault */
} vr_source;

/* Adds the source's statements to the scope: graph->root for the main scene, else one from vr_scope_create.
 * False after a message; the scope may then hold a part of them. */
bool vr_load(vr_loader *loader, vr_scope *scope, const vr_source *source);
/* A new scope, the caller's, from the first url of the node's that loads. NULL after a message. */
vr_scope *vr_load_url(const vr_node *node, const vr_MFString *url);

/* Among the PROTOs at the top of that file, and then the main scene's. Both may give NULL. */
const vr_proto *vr_loader_find_proto(const vr_loader *loader, uint16_t file, const char *name);
const char *vr_loader_nearest_proto(const vr_loader *loader, uint16_t file, const char *name);

/* The line on which that string of a Script's url began. 0 if it is not known. */
uint32_t vr_loader_text_line(const vr_loader *loader, vr_place node_place, size_t url_index);

/* The files that were read so far, scenes and others, each once. The paths last as long as the loader. */
size_t vr_loader_file_count(const vr_loader *loader);
const char *vr_loader_file(const vr_loader *loader, size_t index);
