/* The private state of the loader, which all of codec/ shares. */
#pragma once

#include "codec/loader.h"
#include "codec/url_search.h"

/* The names are interned in the graph. */
typedef struct vr_meta {
    const char *name, *content;
} vr_meta;

typedef struct vr_component {
    const char *name;
    int32_t level;
} vr_component;

/* What the main file says before its scene. */
typedef struct vr_head {
    vr_version version;
    const char *profile; /* or NULL */
    VR_ARRAY(vr_component) components;
    VR_ARRAY(vr_meta) metas;
} vr_head;

/* What is kept of each file that was read, by its number in the log. */
typedef struct vr_file_record {
    vr_version version;
    vr_scope *protos;  /* those at its top, for the strings that its Scripts parse */
    vr_scope *library; /* the whole file as a template, once an EXTERNPROTO has named it */
    bool is_broken_library;
} vr_file_record;

/* A value that takes the place of one in the main file. Its strings are interned. */
typedef struct vr_preset {
    const char *name, *field, *text;
    bool is_used;
} vr_preset;

/* Extra bytes that these count for against the quota, since each takes far longer than its text to read. */
enum { VR_USE_COST = 32, VR_MISTAKE_COST = 256, VR_UNKNOWN_NODE_COST = 1024, VR_BAD_ROUTE_COST = 4096 };

struct vr_loader {
    vr_graph *graph;
    vr_io io;
    vr_head head;
    VR_ARRAY(vr_preset) presets;
    uint16_t main_file;
    bool main_is_file;
    vr_buffer last_folder; /* empty, or ends in a slash */
    VR_ARRAY(vr_file_record) records;
    VR_ARRAY(const char *) paths;
    vr_map known_paths;
    vr_map text_lines, given;
    vr_map url_origins; /* the address of a string given to a PROTO, to its hash and its file */
    vr_map unimplemented_reported;
    vr_map accepted; /* pairs of a field and a built-in type that it is known to take */
    bool has_libraries;
    uint32_t misses, misses_stamp; /* urls that named no file, in the tick with that stamp */

    /* Of the load in progress, with all that it loads in turn. */
    VR_ARRAY(vr_file_identity) reading;
    size_t loads, nesting, warnings;
    uint64_t bytes_read, bytes_stored;
};

/* These four are false when memory runs out. */
bool vr_loader_note_file(vr_loader *loader, const char *path);
bool vr_loader_note_text_line(vr_loader *loader, vr_place node_place, size_t url_index, uint32_t line);
bool vr_loader_note_url(vr_loader *loader, vr_string url, uint16_t file);
bool vr_loader_note_given(vr_loader *loader, const vr_node *node, const vr_field *field);
/* Whether a value was written for the field. Known only for instances of an EXTERNPROTO, whose defaults are
 * another file's, so that a value must be kept even where it equals one. */
bool vr_loader_was_given(const vr_loader *loader, const vr_node *node, const vr_field *field);
/* The file that the string was written in, or 0. */
uint16_t vr_loader_url_origin(const vr_loader *loader, vr_string url);

/* It lasts until the next load begins. NULL after an error. */
vr_file_record *vr_loader_record(vr_loader *loader, uint16_t file);
/* What the search found, as a template that the loader keeps. NULL after a message. */
const vr_scope *vr_loader_library(vr_loader *loader, vr_url_search *search);

/* presets.c. Each is false after an error. */
bool vr_loader_add_preset(vr_loader *loader, const char *name, const char *field, const char *text);
/* For a named node of the main file, before it is finished. */
bool vr_loader_apply_presets(vr_loader *loader, vr_node *node);
/* After the main file: fails if one found no node, and forgets them. */
bool vr_loader_end_presets(vr_loader *loader);

/* Whether the log has a fault that ends the whole load, and not just one optional file. */
static inline bool vr_loader_must_stop(const vr_loader *loader)
{
    return loader->graph->log->fault >= VR_FAULT_LIMIT;
}
