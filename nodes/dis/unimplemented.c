/* The nodes of the DIS component that only hold their fields. */
#include "nodes/grouping/fallback.h"
#include "nodes/networking/url_object.h"

#define NOT_IMPLEMENTED .component = "DIS", .not_implemented = true

/* clang-format off */
#define DIS_NETWORK_FIELDS(F) \
    F(INOUT, SFString, address, "\"localhost\"") \
    F(INOUT, SFInt32, applicationID, "0") \
    F(INOUT, SFInt32, port, "0") \
    F(INOUT, SFInt32, siteID, "0")

#define NETWORK_SENSOR_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFInt32, entityID, "0") \
    F(INOUT, SFVec3d, geoCoords, "0 0 0") \
    F(INIT,  MFString, geoSystem, "[\"GD\" \"WE\"]") \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(OUT,   SFBool, isNetworkReader, "FALSE") \
    F(OUT,   SFBool, isNetworkWriter, "FALSE") \
    F(OUT,   SFBool, isRtpHeaderHeard, "FALSE") \
    F(OUT,   SFBool, isStandAlone, "FALSE") \
    F(INOUT, SFString, multicastRelayHost, "\"\"") \
    F(INOUT, SFInt32, multicastRelayPort, "0") \
    F(INOUT, SFString, networkMode, "\"standAlone\"") \
    F(INOUT, SFTime, readInterval, "0.1", .range = "[0,)") \
    F(INOUT, SFBool, rtpHeaderExpected, "FALSE") \
    F(OUT,   SFTime, timestamp, "0", .range = "[0,)") \
    F(INOUT, SFTime, writeInterval, "1", .range = "[0,)")

#define DIS_ENTITY_MANAGER_FIELDS(F) \
    DIS_NETWORK_FIELDS(F) \
    F(OUT,   MFNode, addedEntities, "[]", .accepts = "EspduTransform") \
    F(INOUT, MFNode, children, "[]", .alias = "mapping", .accepts = "DISEntityTypeMapping") \
    F(OUT,   MFNode, removedEntities, "[]", .accepts = "EspduTransform")
VR_NODE_STRUCT(dis_entity_manager, DIS_ENTITY_MANAGER_FIELDS);
VR_NODE_TYPE(DISEntityManager, dis_entity_manager, DIS_ENTITY_MANAGER_FIELDS, NOT_IMPLEMENTED);

#define DIS_ENTITY_TYPE_MAPPING_FIELDS(F) \
    VR_URL_FIELDS(F) \
    F(INIT,  SFInt32, category, "0", .range = "[0,255]") \
    F(INIT,  SFInt32, country, "0", .range = "[0,65535]") \
    F(INIT,  SFInt32, domain, "0", .range = "[0,255]") \
    F(INIT,  SFInt32, extra, "0", .range = "[0,255]") \
    F(INIT,  SFInt32, kind, "0", .range = "[0,255]") \
    F(INIT,  SFInt32, specific, "0", .range = "[0,255]") \
    F(INIT,  SFInt32, subcategory, "0", .range = "[0,255]")
VR_NODE_STRUCT(dis_entity_type_mapping, DIS_ENTITY_TYPE_MAPPING_FIELDS);
VR_NODE_TYPE(DISEntityTypeMapping, dis_entity_type_mapping, DIS_ENTITY_TYPE_MAPPING_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DChildNode|X3DUrlObject");

#define ESPDU_TRANSFORM_FIELDS(F) \
    VR_GROUP_FIELDS(F) VR_POSE_FIELDS(F) DIS_NETWORK_FIELDS(F) NETWORK_SENSOR_FIELDS(F) \
    F(INOUT, MFFloat, articulationParameterArray, "[]") \
    F(INOUT, MFInt32, articulationParameterChangeIndicatorArray, "[]") \
    F(INOUT, SFInt32, articulationParameterCount, "0") \
    F(INOUT, MFInt32, articulationParameterDesignatorArray, "[]") \
    F(INOUT, MFInt32, articulationParameterIdPartAttachedToArray, "[]") \
    F(INOUT, MFInt32, articulationParameterTypeArray, "[]") \
    F(OUT,   SFFloat, articulationParameterValue0_changed, "0") \
    F(OUT,   SFFloat, articulationParameterValue1_changed, "0") \
    F(OUT,   SFFloat, articulationParameterValue2_changed, "0") \
    F(OUT,   SFFloat, articulationParameterValue3_changed, "0") \
    F(OUT,   SFFloat, articulationParameterValue4_changed, "0") \
    F(OUT,   SFFloat, articulationParameterValue5_changed, "0") \
    F(OUT,   SFFloat, articulationParameterValue6_changed, "0") \
    F(OUT,   SFFloat, articulationParameterValue7_changed, "0") \
    F(OUT,   SFTime, collideTime, "0") \
    F(INOUT, SFInt32, collisionType, "0") \
    F(INOUT, SFInt32, deadReckoning, "0") \
    F(OUT,   SFTime, detonateTime, "0") \
    F(INOUT, SFVec3f, detonationLocation, "0 0 0") \
    F(INOUT, SFVec3f, detonationRelativeLocation, "0 0 0") \
    F(INOUT, SFInt32, detonationResult, "0") \
    F(INOUT, SFInt32, entityCategory, "0") \
    F(INOUT, SFInt32, entityCountry, "0") \
    F(INOUT, SFInt32, entityDomain, "0") \
    F(INOUT, SFInt32, entityExtra, "0") \
    F(INOUT, SFInt32, entityKind, "0") \
    F(INOUT, SFInt32, entitySpecific, "0") \
    F(INOUT, SFInt32, entitySubcategory, "0") \
    F(INOUT, SFInt32, eventApplicationID, "0") \
    F(INOUT, SFInt32, eventEntityID, "0") \
    F(INOUT, SFInt32, eventNumber, "0") \
    F(INOUT, SFInt32, eventSiteID, "0") \
    F(INOUT, SFBool, fired1, "FALSE") \
    F(INOUT, SFBool, fired2, "FALSE") \
    F(OUT,   SFTime, firedTime, "0") \
    F(INOUT, SFInt32, fireMissionIndex, "0") \
    F(INOUT, SFFloat, firingRange, "0") \
    F(INOUT, SFInt32, firingRate, "0") \
    F(INOUT, SFInt32, forceID, "0") \
    F(INOUT, SFInt32, fuse, "0") \
    F(OUT,   SFBool, isCollided, "FALSE") \
    F(OUT,   SFBool, isDetonated, "FALSE") \
    F(INOUT, SFVec3f, linearAcceleration, "0 0 0") \
    F(INOUT, SFVec3f, linearVelocity, "0 0 0") \
    F(INOUT, SFString, marking, "\"\"") \
    F(INOUT, SFInt32, munitionApplicationID, "0") \
    F(INOUT, SFVec3f, munitionEndPoint, "0 0 0") \
    F(INOUT, SFInt32, munitionEntityID, "0") \
    F(INOUT, SFInt32, munitionQuantity, "0") \
    F(INOUT, SFInt32, munitionSiteID, "0") \
    F(INOUT, SFVec3f, munitionStartPoint, "0 0 0") \
    F(IN,    SFFloat, set_articulationParameterValue0, "0") \
    F(IN,    SFFloat, set_articulationParameterValue1, "0") \
    F(IN,    SFFloat, set_articulationParameterValue2, "0") \
    F(IN,    SFFloat, set_articulationParameterValue3, "0") \
    F(IN,    SFFloat, set_articulationParameterValue4, "0") \
    F(IN,    SFFloat, set_articulationParameterValue5, "0") \
    F(IN,    SFFloat, set_articulationParameterValue6, "0") \
    F(IN,    SFFloat, set_articulationParameterValue7, "0") \
    F(INOUT, SFInt32, warhead, "0")
VR_NODE_STRUCT(espdu_transform, ESPDU_TRANSFORM_FIELDS);
VR_NODE_TYPE(EspduTransform, espdu_transform, ESPDU_TRANSFORM_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DGroupingNode|X3DChildNode", VR_SHOWN_AS_TRANSFORM);

#define RECEIVER_PDU_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) DIS_NETWORK_FIELDS(F) NETWORK_SENSOR_FIELDS(F) \
    F(INOUT, SFInt32, radioID, "0") \
    F(INOUT, SFFloat, receivedPower, "0") \
    F(INOUT, SFInt32, receiverState, "0") \
    F(INOUT, SFInt32, transmitterApplicationID, "0") \
    F(INOUT, SFInt32, transmitterEntityID, "0") \
    F(INOUT, SFInt32, transmitterRadioID, "0") \
    F(INOUT, SFInt32, transmitterSiteID, "0") \
    F(INOUT, SFInt32, whichGeometry, "1")
VR_NODE_STRUCT(receiver_pdu, RECEIVER_PDU_FIELDS);
VR_NODE_TYPE(ReceiverPdu, receiver_pdu, RECEIVER_PDU_FIELDS, NOT_IMPLEMENTED);

#define SIGNAL_PDU_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) DIS_NETWORK_FIELDS(F) NETWORK_SENSOR_FIELDS(F) \
    F(INOUT, MFInt32, data, "[]") \
    F(INOUT, SFInt32, dataLength, "0") \
    F(INOUT, SFInt32, encodingScheme, "0") \
    F(INOUT, SFInt32, radioID, "0") \
    F(INOUT, SFInt32, sampleRate, "0") \
    F(INOUT, SFInt32, samples, "0") \
    F(INOUT, SFInt32, tdlType, "0") \
    F(INOUT, SFInt32, whichGeometry, "1")
VR_NODE_STRUCT(signal_pdu, SIGNAL_PDU_FIELDS);
VR_NODE_TYPE(SignalPdu, signal_pdu, SIGNAL_PDU_FIELDS, NOT_IMPLEMENTED);

#define TRANSMITTER_PDU_FIELDS(F) \
    VR_BOUNDED_FIELDS(F) DIS_NETWORK_FIELDS(F) NETWORK_SENSOR_FIELDS(F) \
    F(INOUT, SFVec3f, antennaLocation, "0 0 0") \
    F(INOUT, SFInt32, antennaPatternLength, "0") \
    F(INOUT, SFInt32, antennaPatternType, "0") \
    F(INOUT, SFInt32, cryptoKeyID, "0") \
    F(INOUT, SFInt32, cryptoSystem, "0") \
    F(INOUT, SFInt32, frequency, "0", .range = "[0,)") \
    F(INOUT, SFInt32, inputSource, "0") \
    F(INOUT, SFInt32, lengthOfModulationParameters, "0") \
    F(INOUT, SFInt32, modulationTypeDetail, "0") \
    F(INOUT, SFInt32, modulationTypeMajor, "0") \
    F(INOUT, SFInt32, modulationTypeSpreadSpectrum, "0") \
    F(INOUT, SFInt32, modulationTypeSystem, "0") \
    F(INOUT, SFFloat, power, "0") \
    F(INOUT, SFInt32, radioEntityTypeCategory, "0") \
    F(INOUT, SFInt32, radioEntityTypeCountry, "0") \
    F(INOUT, SFInt32, radioEntityTypeDomain, "0") \
    F(INOUT, SFInt32, radioEntityTypeKind, "0") \
    F(INOUT, SFInt32, radioEntityTypeNomenclature, "0") \
    F(INOUT, SFInt32, radioEntityTypeNomenclatureVersion, "0") \
    F(INOUT, SFInt32, radioID, "0") \
    F(INOUT, SFVec3f, relativeAntennaLocation, "0 0 0") \
    F(INOUT, SFFloat, transmitFrequencyBandwidth, "0") \
    F(INOUT, SFInt32, transmitState, "0") \
    F(INOUT, SFInt32, whichGeometry, "1")
VR_NODE_STRUCT(transmitter_pdu, TRANSMITTER_PDU_FIELDS);
VR_NODE_TYPE(TransmitterPdu, transmitter_pdu, TRANSMITTER_PDU_FIELDS, NOT_IMPLEMENTED);
/* clang-format on */
