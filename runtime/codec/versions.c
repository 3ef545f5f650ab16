#include "codec/versions.h"

#include <string.h>

typedef struct old_default {
    const char *node, *field, *value;
    int last_version;
} old_default;

static const old_default old_defaults[] = {
    {"NavigationInfo", "type", "[\"WALK\" \"ANY\"]", VR_VRML97},
    {"SpotLight", "beamWidth", "1.570796", 32},
    {"SpotLight", "cutOffAngle", "0.785398", 32},
    {"SpotLight", "beamWidth", "0.785398", VR_X3D_3_3},
};

static const char *find_old_default(const vr_node_type *type, const char *field, vr_version version)
{
    for (size_t i = 0; i < VR_COUNT_OF(old_defaults); i++) {
        const old_default *old = &old_defaults[i];
        if (old->node[0] == type->name[0] && (int)version <= old->last_version && !type->proto &&
            !strcmp(old->node, type->name) && (!field || !strcmp(old->field, field)))
            return old->value;
    }
    return NULL;
}

bool vr_has_old_defaults(const vr_node_type *type, vr_version version)
{
    return find_old_default(type, NULL, version) != NULL;
}

const char *vr_old_default(const vr_node_type *type, const vr_field *field, vr_version version)
{
    return find_old_default(type, field->name, version);
}

#define GROUP " addChildren removeChildren children bboxCenter bboxSize "
#define INTERPOLATOR " set_fraction key keyValue value_changed "
#define LIGHT " ambientIntensity color intensity on "
#define PLAYER " loop startTime stopTime isActive "
#define DRAG_SENSOR " autoOffset enabled offset isActive trackPoint_changed "
#define BINDABLE " set_bind isBound "
#define SURFACE " color normal texCoord ccw colorPerVertex creaseAngle normalPerVertex solid "

/* Each node of ISO/IEC 14772-1, and its fields between spaces. */
static const struct {
    const char *name, *fields;
} vrml97_nodes[] = {
    {"Anchor", GROUP "description parameter url "},
    {"Appearance", " material texture textureTransform "},
    {"AudioClip", PLAYER "description pitch url duration_changed "},
    {"Background", BINDABLE "groundAngle groundColor backUrl bottomUrl frontUrl leftUrl rightUrl topUrl "
                            "skyAngle skyColor "},
    {"Billboard", GROUP "axisOfRotation "},
    {"Box", " size "},
    {"Collision", GROUP "collide proxy collideTime "},
    {"Color", " color "},
    {"ColorInterpolator", INTERPOLATOR},
    {"Cone", " bottomRadius height side bottom "},
    {"Coordinate", " point "},
    {"CoordinateInterpolator", INTERPOLATOR},
    {"Cylinder", " bottom height radius side top "},
    {"CylinderSensor", DRAG_SENSOR "diskAngle maxAngle minAngle rotation_changed "},
    {"DirectionalLight", LIGHT "direction "},
    {"ElevationGrid", SURFACE "set_height height xDimension xSpacing zDimension zSpacing "},
    {"Extrusion", " set_crossSection set_orientation set_scale set_spine beginCap ccw convex creaseAngle "
                  "crossSection endCap orientation scale solid spine "},
    {"Fog", BINDABLE "color fogType visibilityRange "},
    {"FontStyle", " family horizontal justify language leftToRight size spacing style topToBottom "},
    {"Group", GROUP},
    {"ImageTexture", " url repeatS repeatT "},
    {"IndexedFaceSet", SURFACE "set_colorIndex set_coordIndex set_normalIndex set_texCoordIndex coord "
                               "colorIndex convex coordIndex normalIndex texCoordIndex "},
    {"IndexedLineSet", " set_colorIndex set_coordIndex color coord colorIndex colorPerVertex coordIndex "},
    {"Inline", " url bboxCenter bboxSize "},
    {"LOD", " level center range "},
    {"Material", " ambientIntensity diffuseColor emissiveColor shininess specularColor transparency "},
    {"MovieTexture", PLAYER "speed url repeatS repeatT duration_changed "},
    {"NavigationInfo", BINDABLE "avatarSize headlight speed type visibilityLimit "},
    {"Normal", " vector "},
    {"NormalInterpolator", INTERPOLATOR},
    {"OrientationInterpolator", INTERPOLATOR},
    {"PixelTexture", " image repeatS repeatT "},
    {"PlaneSensor", DRAG_SENSOR "maxPosition minPosition translation_changed "},
    {"PointLight", LIGHT "attenuation location radius "},
    {"PointSet", " color coord "},
    {"PositionInterpolator", INTERPOLATOR},
    {"ProximitySensor",
     " center size enabled isActive position_changed orientation_changed enterTime exitTime "},
    {"ScalarInterpolator", INTERPOLATOR},
    {"Script", " url directOutput mustEvaluate "},
    {"Shape", " appearance geometry "},
    {"Sound", " direction intensity location maxBack maxFront minBack minFront priority source spatialize "},
    {"Sphere", " radius "},
    {"SphereSensor", DRAG_SENSOR "rotation_changed "},
    {"SpotLight", LIGHT "attenuation beamWidth cutOffAngle direction location radius "},
    {"Switch", " choice whichChoice "},
    {"Text", " string fontStyle length maxExtent "},
    {"TextureCoordinate", " point "},
    {"TextureTransform", " center rotation scale translation "},
    {"TimeSensor", PLAYER "cycleInterval enabled cycleTime fraction_changed time "},
    {"TouchSensor",
     " enabled hitNormal_changed hitPoint_changed hitTexCoord_changed isActive isOver touchTime "},
    {"Transform", GROUP "center rotation scale scaleOrientation translation "},
    {"Viewpoint", BINDABLE "fieldOfView jump orientation position description bindTime "},
    {"VisibilitySensor", " center enabled size enterTime exitTime isActive "},
    {"WorldInfo", " info title "},
};

static const char *vrml97_fields(const vr_node_type *type)
{
    for (size_t i = 0; i < VR_COUNT_OF(vrml97_nodes); i++) {
        if (vrml97_nodes[i].name[0] == type->name[0] && !strcmp(vrml97_nodes[i].name, type->name))
            return vrml97_nodes[i].fields;
    }
    return NULL;
}

static bool lists_word(const char *words, const char *word)
{
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word)) {
        if (at[-1] == ' ' && at[strlen(word)] == ' ')
            return true;
    }
    return false;
}

bool vr_vrml97_has_node(const vr_node_type *type)
{
    return vrml97_fields(type) != NULL;
}

const char *vr_vrml97_field_name(const vr_node_type *type, const vr_field *field)
{
    const char *fields = vrml97_fields(type);
    if (fields && lists_word(fields, field->name))
        return field->name;
    return fields && field->alias && lists_word(fields, field->alias) ? field->alias : NULL;
}

bool vr_vrml97_has_type(vr_type type)
{
    switch (vr_type_item(type)) {
    case VR_SFBool:
    case VR_SFImage:
        return !vr_type_is_list(type);
    case VR_SFColor:
    case VR_SFFloat:
    case VR_SFInt32:
    case VR_SFNode:
    case VR_SFRotation:
    case VR_SFString:
    case VR_SFTime:
    case VR_SFVec2f:
    case VR_SFVec3f:
        return true;
    default:
        return false;
    }
}

const char *vr_vrml97_access_name(vr_access access)
{
    static const char *const names[] = {
        [VR_INIT] = "field", [VR_IN] = "eventIn", [VR_OUT] = "eventOut", [VR_INOUT] = "exposedField"};
    return names[access];
}
