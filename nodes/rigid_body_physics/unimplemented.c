/* The nodes of the RigidBodyPhysics component that only hold their fields. */
#include "nodes/grouping/grouping.h"

#define NOT_IMPLEMENTED .component = "RigidBodyPhysics", .not_implemented = true

/* clang-format off */
#define BODY_PAIR_FIELDS(F) \
    F(INOUT, SFNode, body1, "NULL", .accepts = "RigidBody") \
    F(INOUT, SFNode, body2, "NULL", .accepts = "RigidBody")

#define RIGID_JOINT_FIELDS(F) \
    F(INOUT, SFVec3f, anchorPoint, "0 0 0") \
    F(OUT,   SFVec3f, body1AnchorPoint, "0 0 0") \
    F(OUT,   SFVec3f, body2AnchorPoint, "0 0 0")

#define FRICTION_FIELDS(F) \
    F(INOUT, MFString, appliedParameters, "[\"BOUNCE\"]") \
    F(INOUT, SFFloat, bounce, "0", .range = "[0,1]") \
    F(INOUT, SFVec2f, frictionCoefficients, "0 0", .range = "[0,)") \
    F(INOUT, SFFloat, softnessConstantForceMix, "0.0001", .range = "[0,1]") \
    F(INOUT, SFFloat, softnessErrorCorrection, "0.8", .range = "[0,1]") \
    F(INOUT, SFVec2f, surfaceSpeed, "0 0")

#define TWO_AXIS_FIELDS(F) \
    F(INOUT, SFVec3f, axis1, "1 0 0") \
    F(INOUT, SFVec3f, axis2, "0 1 0") \
    F(OUT,   SFVec3f, body1Axis, "0 0 0") \
    F(OUT,   SFVec3f, body2Axis, "0 0 0")

#define AUTO_DISABLE_FIELDS(F) \
    F(INOUT, SFBool, autoDisable, "FALSE") \
    F(INOUT, SFFloat, disableAngularSpeed, "0") \
    F(INOUT, SFFloat, disableLinearSpeed, "0") \
    F(INOUT, SFTime, disableTime, "0", .range = "[0,)")

#define BALL_JOINT_FIELDS(F) \
    BODY_PAIR_FIELDS(F) RIGID_JOINT_FIELDS(F) \
    F(INOUT, MFString, forceOutput, "[\"NONE\"]")
VR_NODE_STRUCT(ball_joint, BALL_JOINT_FIELDS);
VR_NODE_TYPE(BallJoint, ball_joint, BALL_JOINT_FIELDS, NOT_IMPLEMENTED, .container = "joints",
             .is_a = "X3DRigidJointNode");

/* Both collidables hold one node, so one struct serves their hooks. */
#define COLLIDABLE_FIELDS(F, held, kind) \
    VR_BOUNDED_FIELDS(F) \
    F(INIT,  SFNode, held, "NULL", .accepts = (kind)) \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFRotation, rotation, "0 0 1 0") \
    F(INOUT, SFVec3f, translation, "0 0 0", .quantity = VR_LENGTH)

#define COLLIDABLE_OFFSET_FIELDS(F) COLLIDABLE_FIELDS(F, collidable, "X3DNBodyCollidableNode")
VR_NODE_STRUCT(collidable_offset, COLLIDABLE_OFFSET_FIELDS);

static vr_node_span held_node(const vr_node *node, uint32_t part)
{
    (void)part;
    const collidable_offset *self = (const collidable_offset *)node;
    return (vr_node_span){&self->collidable, 1};
}

static void offset_matrix(const vr_node *node, vr_mat4 *matrix)
{
    const collidable_offset *self = (const collidable_offset *)node;
    vr_pose pose = {self->translation, self->rotation, {1, 1, 1}, {{0, 0, 1}, 0}, {0, 0, 0}};
    vr_mat4_set_pose(matrix, &pose);
}

static const vr_role collidable_role = {.children = held_node, .matrix = offset_matrix};

VR_NODE_TYPE(CollidableOffset, collidable_offset, COLLIDABLE_OFFSET_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DNBodyCollidableNode|X3DChildNode", .role = &collidable_role);

#define COLLIDABLE_SHAPE_FIELDS(F) COLLIDABLE_FIELDS(F, shape, "Shape")
VR_NODE_STRUCT(collidable_shape, COLLIDABLE_SHAPE_FIELDS);
VR_NODE_TYPE(CollidableShape, collidable_shape, COLLIDABLE_SHAPE_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DNBodyCollidableNode|X3DChildNode", .role = &collidable_role);

#define COLLISION_COLLECTION_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) FRICTION_FIELDS(F) \
    F(INOUT, MFNode, collidables, "[]", .accepts = "X3DNBodyCollisionSpaceNode|X3DNBodyCollidableNode") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, minBounceSpeed, "0.1", .range = "[0,)") \
    F(INOUT, SFVec2f, slipFactors, "0 0")
VR_NODE_STRUCT(collision_collection, COLLISION_COLLECTION_FIELDS);
VR_NODE_TYPE(CollisionCollection, collision_collection, COLLISION_COLLECTION_FIELDS, NOT_IMPLEMENTED,
             .container = "collider");

#define COLLISION_SENSOR_FIELDS(F) \
    F(INOUT, SFNode, collider, "NULL", .accepts = "CollisionCollection") \
    F(OUT,   MFNode, contacts, "[]", .accepts = "Contact") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(OUT,   MFNode, intersections, "[]", .accepts = "X3DNBodyCollidableNode") \
    F(OUT,   SFBool, isActive, "FALSE")
VR_NODE_STRUCT(collision_sensor, COLLISION_SENSOR_FIELDS);
VR_NODE_TYPE(CollisionSensor, collision_sensor, COLLISION_SENSOR_FIELDS, NOT_IMPLEMENTED);

#define COLLISION_SPACE_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) \
    F(INOUT, MFNode, collidables, "[]", .accepts = "X3DNBodyCollisionSpaceNode|X3DNBodyCollidableNode") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFBool, useGeometry, "FALSE")
VR_NODE_STRUCT(collision_space, COLLISION_SPACE_FIELDS);
VR_NODE_TYPE(CollisionSpace, collision_space, COLLISION_SPACE_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DNBodyCollisionSpaceNode");

#define CONTACT_FIELDS(F) \
    BODY_PAIR_FIELDS(F) FRICTION_FIELDS(F) \
    F(INOUT, SFVec3f, contactNormal, "0 1 0") \
    F(INOUT, SFFloat, depth, "0") \
    F(INOUT, SFVec3f, frictionDirection, "0 1 0") \
    F(INOUT, SFNode, geometry1, "NULL", .accepts = "X3DNBodyCollidableNode") \
    F(INOUT, SFNode, geometry2, "NULL", .accepts = "X3DNBodyCollidableNode") \
    F(INOUT, SFFloat, minBounceSpeed, "0", .range = "[0,)") \
    F(INOUT, SFVec3f, position, "0 0 0") \
    F(INOUT, SFVec2f, slipCoefficients, "0 0")
VR_NODE_STRUCT(contact, CONTACT_FIELDS);
VR_NODE_TYPE(Contact, contact, CONTACT_FIELDS, NOT_IMPLEMENTED, .container = "contacts", .is_a = "X3DNode");

#define DOUBLE_AXIS_HINGE_JOINT_FIELDS(F) \
    BODY_PAIR_FIELDS(F) RIGID_JOINT_FIELDS(F) TWO_AXIS_FIELDS(F) \
    F(INOUT, SFFloat, desiredAngularVelocity1, "0") \
    F(INOUT, SFFloat, desiredAngularVelocity2, "0") \
    F(INOUT, MFString, forceOutput, "[\"NONE\"]") \
    F(OUT,   SFFloat, hinge1Angle, "0") \
    F(OUT,   SFFloat, hinge1AngleRate, "0") \
    F(OUT,   SFFloat, hinge2Angle, "0") \
    F(OUT,   SFFloat, hinge2AngleRate, "0") \
    F(INOUT, SFFloat, maxAngle1, "3.141592653") \
    F(INOUT, SFFloat, maxTorque1, "0") \
    F(INOUT, SFFloat, maxTorque2, "0") \
    F(INOUT, SFFloat, minAngle1, "-3.141592653") \
    F(INOUT, SFFloat, stop1Bounce, "0") \
    F(INOUT, SFFloat, stop1ConstantForceMix, "0.001") \
    F(INOUT, SFFloat, stop1ErrorCorrection, "0.8") \
    F(INOUT, SFFloat, suspensionErrorCorrection, "0.8") \
    F(INOUT, SFFloat, suspensionForce, "0")
VR_NODE_STRUCT(double_axis_hinge_joint, DOUBLE_AXIS_HINGE_JOINT_FIELDS);
VR_NODE_TYPE(DoubleAxisHingeJoint, double_axis_hinge_joint, DOUBLE_AXIS_HINGE_JOINT_FIELDS, NOT_IMPLEMENTED,
             .container = "joints", .is_a = "X3DRigidJointNode");

#define MOTOR_JOINT_FIELDS(F) \
    BODY_PAIR_FIELDS(F) \
    F(INIT,  SFBool, autoCalc, "FALSE") \
    F(INOUT, SFFloat, axis1Angle, "0") \
    F(INOUT, SFFloat, axis1Torque, "0") \
    F(INOUT, SFFloat, axis2Angle, "0") \
    F(INOUT, SFFloat, axis2Torque, "0") \
    F(INOUT, SFFloat, axis3Angle, "0") \
    F(INOUT, SFFloat, axis3Torque, "0") \
    F(INOUT, SFInt32, enabledAxes, "1", .range = "[0,3]") \
    F(INOUT, MFString, forceOutput, "[\"NONE\"]") \
    F(OUT,   SFFloat, motor1Angle, "0") \
    F(OUT,   SFFloat, motor1AngleRate, "0") \
    F(INOUT, SFVec3f, motor1Axis, "1 0 0") \
    F(OUT,   SFFloat, motor2Angle, "0") \
    F(OUT,   SFFloat, motor2AngleRate, "0") \
    F(INOUT, SFVec3f, motor2Axis, "0 1 0") \
    F(OUT,   SFFloat, motor3Angle, "0") \
    F(OUT,   SFFloat, motor3AngleRate, "0") \
    F(INOUT, SFVec3f, motor3Axis, "0 0 1") \
    F(INOUT, SFFloat, stop1Bounce, "0") \
    F(INOUT, SFFloat, stop1ErrorCorrection, "0.8") \
    F(INOUT, SFFloat, stop2Bounce, "0") \
    F(INOUT, SFFloat, stop2ErrorCorrection, "0.8") \
    F(INOUT, SFFloat, stop3Bounce, "0") \
    F(INOUT, SFFloat, stop3ErrorCorrection, "0.8")
VR_NODE_STRUCT(motor_joint, MOTOR_JOINT_FIELDS);
VR_NODE_TYPE(MotorJoint, motor_joint, MOTOR_JOINT_FIELDS, NOT_IMPLEMENTED, .container = "joints",
             .is_a = "X3DRigidJointNode");

#define RIGID_BODY_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) AUTO_DISABLE_FIELDS(F) \
    F(INOUT, SFFloat, angularDampingFactor, "0.001") \
    F(INOUT, SFVec3f, angularVelocity, "0 0 0") \
    F(INOUT, SFBool, autoDamp, "FALSE") \
    F(INOUT, SFVec3f, centerOfMass, "0 0 0") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFVec3f, finiteRotationAxis, "0 1 0") \
    F(INOUT, SFBool, fixed, "FALSE") \
    F(INOUT, MFVec3f, forces, "[]") \
    F(INOUT, MFNode, geometry, "[]", .accepts = "X3DNBodyCollidableNode") \
    F(INOUT, SFMatrix3f, inertia, "1 0 0 0 1 0 0 0 1") \
    F(INOUT, SFFloat, linearDampingFactor, "0.001") \
    F(INOUT, SFVec3f, linearVelocity, "0 0 0") \
    F(INOUT, SFFloat, mass, "1") \
    F(INOUT, SFNode, massDensityModel, "NULL", .accepts = "Sphere|Box|Cone") \
    F(INOUT, SFRotation, orientation, "0 0 1 0") \
    F(INOUT, SFVec3f, position, "0 0 0") \
    F(INOUT, MFVec3f, torques, "[]") \
    F(INOUT, SFBool, useFiniteRotation, "FALSE") \
    F(INOUT, SFBool, useGlobalGravity, "TRUE")
VR_NODE_STRUCT(rigid_body, RIGID_BODY_FIELDS);
VR_NODE_TYPE(RigidBody, rigid_body, RIGID_BODY_FIELDS, NOT_IMPLEMENTED, .container = "bodies");

#define RIGID_BODY_COLLECTION_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) AUTO_DISABLE_FIELDS(F) \
    F(INOUT, MFNode, bodies, "[]", .accepts = "RigidBody") \
    F(INIT,  SFNode, collider, "NULL", .accepts = "CollisionCollection") \
    F(INOUT, SFFloat, constantForceMix, "0.0001") \
    F(INOUT, SFFloat, contactSurfaceThickness, "0") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, errorCorrection, "0.8") \
    F(INOUT, SFVec3f, gravity, "0 -9.8 0") \
    F(INOUT, SFInt32, iterations, "10") \
    F(INOUT, MFNode, joints, "[]", .accepts = "X3DRigidJointNode") \
    F(INOUT, SFFloat, maxCorrectionSpeed, "-1") \
    F(INOUT, SFBool, preferAccuracy, "FALSE") \
    F(IN,    MFNode, set_contacts, "[]", .accepts = "Contact")
VR_NODE_STRUCT(rigid_body_collection, RIGID_BODY_COLLECTION_FIELDS);
VR_NODE_TYPE(RigidBodyCollection, rigid_body_collection, RIGID_BODY_COLLECTION_FIELDS, NOT_IMPLEMENTED);

#define SINGLE_AXIS_HINGE_JOINT_FIELDS(F) \
    BODY_PAIR_FIELDS(F) RIGID_JOINT_FIELDS(F) \
    F(OUT,   SFFloat, angle, "0") \
    F(OUT,   SFFloat, angleRate, "0") \
    F(INOUT, SFVec3f, axis, "0 1 0") \
    F(INOUT, MFString, forceOutput, "[\"NONE\"]") \
    F(INOUT, SFFloat, maxAngle, "3.141592653") \
    F(INOUT, SFFloat, minAngle, "-3.141592653") \
    F(INOUT, SFFloat, stopBounce, "0") \
    F(INOUT, SFFloat, stopErrorCorrection, "0.8")
VR_NODE_STRUCT(single_axis_hinge_joint, SINGLE_AXIS_HINGE_JOINT_FIELDS);
VR_NODE_TYPE(SingleAxisHingeJoint, single_axis_hinge_joint, SINGLE_AXIS_HINGE_JOINT_FIELDS, NOT_IMPLEMENTED,
             .container = "joints", .is_a = "X3DRigidJointNode");

#define SLIDER_JOINT_FIELDS(F) \
    BODY_PAIR_FIELDS(F) \
    F(INOUT, SFVec3f, axis, "0 1 0") \
    F(INOUT, MFString, forceOutput, "[\"NONE\"]") \
    F(INOUT, SFFloat, maxSeparation, "1") \
    F(INOUT, SFFloat, minSeparation, "0") \
    F(OUT,   SFFloat, separation, "0") \
    F(OUT,   SFFloat, separationRate, "0") \
    F(INOUT, SFFloat, sliderForce, "0") \
    F(INOUT, SFFloat, stopBounce, "0") \
    F(INOUT, SFFloat, stopErrorCorrection, "1")
VR_NODE_STRUCT(slider_joint, SLIDER_JOINT_FIELDS);
VR_NODE_TYPE(SliderJoint, slider_joint, SLIDER_JOINT_FIELDS, NOT_IMPLEMENTED, .container = "joints",
             .is_a = "X3DRigidJointNode");

#define UNIVERSAL_JOINT_FIELDS(F) \
    BODY_PAIR_FIELDS(F) RIGID_JOINT_FIELDS(F) TWO_AXIS_FIELDS(F) \
    F(INOUT, MFString, forceOutput, "[\"NONE\"]") \
    F(INOUT, SFFloat, stop1Bounce, "0", .range = "[0,1]") \
    F(INOUT, SFFloat, stop1ErrorCorrection, "0.8", .range = "[0,1]") \
    F(INOUT, SFFloat, stop2Bounce, "0", .range = "[0,1]") \
    F(INOUT, SFFloat, stop2ErrorCorrection, "0.8", .range = "[0,1]")
VR_NODE_STRUCT(universal_joint, UNIVERSAL_JOINT_FIELDS);
VR_NODE_TYPE(UniversalJoint, universal_joint, UNIVERSAL_JOINT_FIELDS, NOT_IMPLEMENTED,
             .container = "joints", .is_a = "X3DRigidJointNode");
/* clang-format on */
