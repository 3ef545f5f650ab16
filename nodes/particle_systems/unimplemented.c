/* The nodes of the ParticleSystems component that only hold their fields. */
#include "nodes/grouping/grouping.h"

#define NOT_IMPLEMENTED .component = "ParticleSystems", .not_implemented = true

/* clang-format off */
#define PARTICLE_EMITTER_FIELDS(F) \
    F(INOUT, SFFloat, mass, "0", .range = "[0,)") \
    F(INOUT, SFBool, on, "TRUE") \
    F(INOUT, SFFloat, speed, "0", .range = "[0,)") \
    F(INOUT, SFFloat, surfaceArea, "0", .range = "[0,)") \
    F(INOUT, SFFloat, variation, "0.25", .range = "[0,)")

#define BOUNDED_PHYSICS_MODEL_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFNode, geometry, "NULL", .accepts = "X3DGeometryNode")
VR_NODE_STRUCT(bounded_physics_model, BOUNDED_PHYSICS_MODEL_FIELDS);
VR_NODE_TYPE(BoundedPhysicsModel, bounded_physics_model, BOUNDED_PHYSICS_MODEL_FIELDS, NOT_IMPLEMENTED,
             .container = "physics", .is_a = "X3DParticlePhysicsModelNode");

#define CONE_EMITTER_FIELDS(F) \
    PARTICLE_EMITTER_FIELDS(F) \
    F(INOUT, SFFloat, angle, "0.7854", .range = "[0,3.1416]") \
    F(INOUT, SFVec3f, direction, "0 1 0", .range = "[-1,1]") \
    F(INOUT, SFVec3f, position, "0 0 0")
VR_NODE_STRUCT(cone_emitter, CONE_EMITTER_FIELDS);
VR_NODE_TYPE(ConeEmitter, cone_emitter, CONE_EMITTER_FIELDS, NOT_IMPLEMENTED, .container = "emitter",
             .is_a = "X3DParticleEmitterNode");

#define EXPLOSION_EMITTER_FIELDS(F) \
    PARTICLE_EMITTER_FIELDS(F) \
    F(INOUT, SFVec3f, position, "0 0 0")
VR_NODE_STRUCT(explosion_emitter, EXPLOSION_EMITTER_FIELDS);
VR_NODE_TYPE(ExplosionEmitter, explosion_emitter, EXPLOSION_EMITTER_FIELDS, NOT_IMPLEMENTED,
             .container = "emitter", .is_a = "X3DParticleEmitterNode");

#define FORCE_PHYSICS_MODEL_FIELDS(F) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFVec3f, force, "0 -9.8 0")
VR_NODE_STRUCT(force_physics_model, FORCE_PHYSICS_MODEL_FIELDS);
VR_NODE_TYPE(ForcePhysicsModel, force_physics_model, FORCE_PHYSICS_MODEL_FIELDS, NOT_IMPLEMENTED,
             .container = "physics", .is_a = "X3DParticlePhysicsModelNode");

#define PARTICLE_SYSTEM_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) \
    F(INOUT, SFNode, appearance, "NULL", .accepts = "X3DAppearanceNode") \
    F(INOUT, SFBool, castShadow, "TRUE") \
    F(INIT,  SFNode, color, "NULL", .alias = "colorRamp", .accepts = "X3DColorNode") \
    F(INIT,  MFFloat, colorKey, "[]", .range = "[0,)") \
    F(INOUT, SFBool, createParticles, "TRUE") \
    F(INIT,  SFNode, emitter, "NULL", .accepts = "X3DParticleEmitterNode") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFNode, geometry, "NULL", .accepts = "X3DGeometryNode") \
    F(INIT,  SFString, geometryType, "\"QUAD\"") \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(INOUT, SFFloat, lifetimeVariation, "0.25", .range = "[0,1]") \
    F(INOUT, SFInt32, maxParticles, "200", .range = "[0,)") \
    F(INOUT, SFFloat, particleLifetime, "5", .range = "[0,)") \
    F(INOUT, SFVec2f, particleSize, "0.02 0.02", .range = "[0,)") \
    F(INIT,  MFNode, physics, "[]", .accepts = "X3DParticlePhysicsModelNode") \
    F(INIT,  SFNode, texCoord, "NULL", .alias = "texCoordRamp", .accepts = "TextureCoordinate|TextureCoordinateGenerator") \
    F(INIT,  MFFloat, texCoordKey, "[]", .range = "[0,)")
VR_NODE_STRUCT(particle_system, PARTICLE_SYSTEM_FIELDS);
VR_NODE_TYPE(ParticleSystem, particle_system, PARTICLE_SYSTEM_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DShapeNode|X3DChildNode");

#define POINT_EMITTER_FIELDS(F) \
    PARTICLE_EMITTER_FIELDS(F) \
    F(INOUT, SFVec3f, direction, "0 1 0") \
    F(INOUT, SFVec3f, position, "0 0 0")
VR_NODE_STRUCT(point_emitter, POINT_EMITTER_FIELDS);
VR_NODE_TYPE(PointEmitter, point_emitter, POINT_EMITTER_FIELDS, NOT_IMPLEMENTED, .container = "emitter",
             .is_a = "X3DParticleEmitterNode");

#define POLYLINE_EMITTER_FIELDS(F) \
    PARTICLE_EMITTER_FIELDS(F) \
    F(INOUT, SFNode, coord, "NULL", .accepts = "X3DCoordinateNode") \
    F(INIT,  MFInt32, coordIndex, "[-1]", .range = "[-1,)") \
    F(INOUT, SFVec3f, direction, "0 1 0", .range = "[-1,1]") \
    F(IN,    MFInt32, set_coordIndex, "[]", .range = "[-1,)")
VR_NODE_STRUCT(polyline_emitter, POLYLINE_EMITTER_FIELDS);
VR_NODE_TYPE(PolylineEmitter, polyline_emitter, POLYLINE_EMITTER_FIELDS, NOT_IMPLEMENTED,
             .container = "emitter", .is_a = "X3DParticleEmitterNode");

#define SURFACE_EMITTER_FIELDS(F) \
    PARTICLE_EMITTER_FIELDS(F) \
    F(INIT,  SFNode, surface, "NULL", .accepts = "X3DGeometryNode")
VR_NODE_STRUCT(surface_emitter, SURFACE_EMITTER_FIELDS);
VR_NODE_TYPE(SurfaceEmitter, surface_emitter, SURFACE_EMITTER_FIELDS, NOT_IMPLEMENTED,
             .container = "emitter", .is_a = "X3DParticleEmitterNode");

#define VOLUME_EMITTER_FIELDS(F) \
    PARTICLE_EMITTER_FIELDS(F) \
    F(INOUT, SFNode, coord, "NULL", .accepts = "X3DCoordinateNode") \
    F(INIT,  MFInt32, coordIndex, "[-1]", .range = "[-1,)") \
    F(INOUT, SFVec3f, direction, "0 1 0", .range = "[-1,1]") \
    F(INIT,  SFBool, internal, "TRUE") \
    F(IN,    MFInt32, set_coordIndex, "[]", .range = "[-1,)")
VR_NODE_STRUCT(volume_emitter, VOLUME_EMITTER_FIELDS);
VR_NODE_TYPE(VolumeEmitter, volume_emitter, VOLUME_EMITTER_FIELDS, NOT_IMPLEMENTED, .container = "emitter",
             .is_a = "X3DParticleEmitterNode");

#define WIND_PHYSICS_MODEL_FIELDS(F) \
    F(INOUT, SFVec3f, direction, "1 0 0") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, gustiness, "0.1", .range = "[0,)") \
    F(INOUT, SFFloat, speed, "0.1", .range = "[0,)") \
    F(INOUT, SFFloat, turbulence, "0", .range = "[0,1]")
VR_NODE_STRUCT(wind_physics_model, WIND_PHYSICS_MODEL_FIELDS);
VR_NODE_TYPE(WindPhysicsModel, wind_physics_model, WIND_PHYSICS_MODEL_FIELDS, NOT_IMPLEMENTED,
             .container = "physics", .is_a = "X3DParticlePhysicsModelNode");
/* clang-format on */
