/* What the nodes that show a table share. */
#pragma once

#include "graph/node.h"
#include "table/query.h"

/* clang-format off */
#define VR_TABLE_FIELDS(F)                                     \
    F(INOUT, MFString, url,        "[]")                       \
    F(INOUT, SFString, data,       "\"\"", .is_content = true) \
    F(INOUT, SFString, where,      "\"\"")                     \
    F(INOUT, SFString, id,         "\"\"")                     \
    F(INOUT, SFString, sort,       "\"none\"")                 \
    F(INOUT, SFString, sortBy,     "\"\"")                     \
    F(INOUT, SFString, decimal,    "\"\"")                     \
    F(INOUT, SFString, dateFormat, "\"\"")                     \
    F(INOUT, SFInt32,  limit,      "0", .range = "[0,)")
/* clang-format on */

VR_DECLARE_NODE(VobChart);
VR_DECLARE_NODE(VobRepeat);

typedef struct vr_table_fields {
    VR_TABLE_FIELDS(VR_FIELD_MEMBER)
} vr_table_fields;

#define VR_TABLE_FIELDS_OF(self)                                                                           \
    ((vr_table_fields){(self)->url, (self)->data, (self)->where, (self)->id, (self)->sort, (self)->sortBy, \
                       (self)->decimal, (self)->dateFormat, (self)->limit})

typedef struct vr_table_state {
    vr_table *latest;  /* read, but not yet found to have the columns that are needed; or NULL */
    vr_table *good;    /* the last that had; or NULL */
    bool prefers_data; /* to the url, since it has had the later event */
    uint64_t reads;
    uint64_t file; /* the hash of the path that it last read, or 0 */
} vr_table_state;

/* Reads the table anew; one that cannot be read gets a warning and changes nothing. `wanted` names columns,
 * and ends in NULL. */
void vr_table_node_read(const vr_node *node, const vr_table_fields *fields, const char *const *wanted,
                        vr_table_state *state);
/* Calls `use` with the latest table and then, if that returns false, with the last good one. Nothing may
 * refer to either before. */
bool vr_table_node_use(vr_node *node, const vr_table_fields *fields, vr_table_state *state,
                       bool (*use)(vr_node *node, vr_table *table));
vr_row_query vr_table_node_query(const vr_node *node, const vr_table_fields *fields);
void vr_table_state_free(vr_table_state *state);

/* Whether it is a node whose table comes from that file. */
bool vr_table_node_reads(const vr_node *node, const char *path);
const vr_table_state *vr_table_state_of_chart(const vr_node *node);
const vr_table_state *vr_table_state_of_repeat(const vr_node *node);
