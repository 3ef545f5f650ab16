/* The X3D field types and how each is stored. All zeroes is a valid value of every type. */
#pragma once

#include "base/maths/maths.h"

#include <stddef.h>
#include <stdint.h>

typedef struct vr_node vr_node;

/* Shared, counted, immutable UTF-8. Read it with vr_chars. */
typedef struct vr_string {
    char *shared;
} vr_string;

static inline const char *vr_chars(vr_string string)
{
    return string.shared ? string.shared : "";
}

/* The items are shared and counted. Call vr_list_edit before writing to them. */
#define VR_MF(Item)   \
    struct {          \
        Item *items;  \
        size_t count; \
    }

/* clang-format off */
typedef struct vr_vec2d { double x, y; } vr_vec2d;
typedef struct vr_vec3d { double x, y, z; } vr_vec3d;
typedef struct vr_vec4d { double x, y, z, w; } vr_vec4d;
typedef struct vr_mat3d { double m[9]; } vr_mat3d;
typedef struct vr_mat4d { double m[16]; } vr_mat4d;
/* clang-format on */

typedef VR_MF(int32_t) vr_pixel_list;

typedef struct vr_field_image {
    int32_t width, height, components;
    vr_pixel_list pixels; /* an MFInt32; readers must not trust its count to be width times height */
} vr_field_image;

typedef enum vr_scalar {
    VR_SCALAR_BOOL,
    VR_SCALAR_INT32,
    VR_SCALAR_FLOAT,
    VR_SCALAR_DOUBLE,
    VR_SCALAR_STRING,
    VR_SCALAR_IMAGE,
    VR_SCALAR_NODE
} vr_scalar;

/* Name, C type, and the kind and count of scalars in it. */
#define VR_FIELD_TYPES(T)              \
    T(Bool, bool, BOOL, 1)             \
    T(Color, vr_vec3, FLOAT, 3)        \
    T(ColorRGBA, vr_vec4, FLOAT, 4)    \
    T(Double, double, DOUBLE, 1)       \
    T(Float, float, FLOAT, 1)          \
    T(Image, vr_field_image, IMAGE, 1) \
    T(Int32, int32_t, INT32, 1)        \
    T(Matrix3d, vr_mat3d, DOUBLE, 9)   \
    T(Matrix3f, vr_mat3, FLOAT, 9)     \
    T(Matrix4d, vr_mat4d, DOUBLE, 16)  \
    T(Matrix4f, vr_mat4, FLOAT, 16)    \
    T(Node, vr_node *, NODE, 1)        \
    T(Rotation, vr_rotation, FLOAT, 4) \
    T(String, vr_string, STRING, 1)    \
    T(Time, double, DOUBLE, 1)         \
    T(Vec2d, vr_vec2d, DOUBLE, 2)      \
    T(Vec2f, vr_vec2, FLOAT, 2)        \
    T(Vec3d, vr_vec3d, DOUBLE, 3)      \
    T(Vec3f, vr_vec3, FLOAT, 3)        \
    T(Vec4d, vr_vec4d, DOUBLE, 4)      \
    T(Vec4f, vr_vec4, FLOAT, 4)

/* vr_SFVec3f, vr_MFVec3f and so on. */
#define VR_TYPE_STORAGE(Name, Item, scalar, width) \
    typedef Item vr_SF##Name;                      \
    typedef VR_MF(Item) vr_MF##Name;
VR_FIELD_TYPES(VR_TYPE_STORAGE)

/* VR_SFVec3f, VR_MFVec3f and so on. Each MF type follows its SF type. */
#define VR_TYPE_NAME(Name, Item, scalar, width) VR_SF##Name, VR_MF##Name,
typedef enum vr_type { VR_FIELD_TYPES(VR_TYPE_NAME) VR_TYPE_COUNT } vr_type;

/* Any MF value. */
typedef struct __attribute__((may_alias)) vr_list {
    void *items;
    size_t count;
} vr_list;

/* Room for a value of any type. Start from VR_ZERO_VALUE. */
#define VR_TYPE_MEMBER(Name, Item, scalar, width) \
    vr_SF##Name SF##Name;                         \
    vr_MF##Name MF##Name;
typedef union vr_any {
    unsigned char bytes[sizeof(vr_mat4d)];
    vr_list list;
    VR_FIELD_TYPES(VR_TYPE_MEMBER)
} vr_any;
#define VR_ZERO_VALUE ((vr_any){.bytes = {0}})

typedef struct vr_type_info {
    const char *name;
    vr_scalar scalar;
    uint8_t width;           /* scalars in one item */
    uint8_t size, item_size; /* equal for an SF type */
} vr_type_info;

extern const vr_type_info vr_types[VR_TYPE_COUNT];

/* False for no such type. */
bool vr_type_find(const char *name, vr_type *type);

static inline bool vr_type_is_list(vr_type type)
{
    return (type & 1U) != 0;
}

static inline vr_type vr_type_item(vr_type type)
{
    return (vr_type)(type & ~1U);
}

/* The items of any value, to read: an SF value is a list of one. */
static inline vr_list vr_value_items(vr_type type, const void *value)
{
    return vr_type_is_list(type) ? *(const vr_list *)value : (vr_list){(void *)value, 1};
}

/* Whether copying its bytes copies a value: it is no list, string, image or node. */
static inline bool vr_type_is_plain(vr_type type)
{
    return !vr_type_is_list(type) && vr_types[type].scalar <= VR_SCALAR_DOUBLE;
}
