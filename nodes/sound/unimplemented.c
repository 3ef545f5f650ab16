/* The nodes of the Sound component that only hold their fields. */
#include "nodes/networking/url_object.h"

#define NOT_IMPLEMENTED .component = "Sound", .not_implemented = true

/* clang-format off */
#define AUDIO_NODES \
    "Analyser|AudioClip|AudioDestination|BiquadFilter|BufferAudioSource|ChannelMerger|" \
    "ChannelSelector|ChannelSplitter|Convolver|Delay|DynamicsCompressor|Gain|ListenerPointSource|" \
    "MicrophoneSource|MovieTexture|OscillatorSource|Sound|SpatialSound|StreamAudioDestination|" \
    "StreamAudioSource|WaveShaper"

#define SOUND_FIELDS(F) \
    F(INOUT, SFString, channelCountMode, "\"MAX\"") \
    F(INOUT, SFString, channelInterpretation, "\"SPEAKERS\"")

#define TIME_DEPENDENT_FIELDS(F) \
    F(OUT,   SFTime, elapsedTime, "0", .range = "[0,)") \
    F(OUT,   SFBool, isPaused, "FALSE") \
    F(INOUT, SFTime, pauseTime, "0") \
    F(INOUT, SFTime, resumeTime, "0") \
    F(INOUT, SFTime, startTime, "0") \
    F(INOUT, SFTime, stopTime, "0")

#define AUDIO_NODE_FIELDS(F) \
    F(OUT,   SFInt32, channelCount, "0") \
    F(INOUT, MFNode, children, "[]", .accepts = AUDIO_NODES) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, gain, "1")

#define PROCESSOR_FIELDS(F) \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(INOUT, SFTime, tailTime, "0", .range = "[0,)")

#define ANALYSER_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) AUDIO_NODE_FIELDS(F) PROCESSOR_FIELDS(F) \
    F(INOUT, SFInt32, fftSize, "2048", .range = "[0,)") \
    F(INOUT, SFInt32, frequencyBinCount, "1024", .range = "[0,)") \
    F(INOUT, SFFloat, maxDecibels, "-30") \
    F(INOUT, SFFloat, minDecibels, "-100") \
    F(INOUT, SFFloat, smoothingTimeConstant, "0.8", .range = "[0,)")
VR_NODE_STRUCT(analyser, ANALYSER_FIELDS);
VR_NODE_TYPE(Analyser, analyser, ANALYSER_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundProcessingNode|X3DChildNode");

#define AUDIO_DESTINATION_FIELDS(F) \
    SOUND_FIELDS(F) AUDIO_NODE_FIELDS(F) \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(INOUT, SFInt32, maxChannelCount, "2", .range = "[0,)") \
    F(INOUT, SFString, mediaDeviceID, "\"\"")
VR_NODE_STRUCT(audio_destination, AUDIO_DESTINATION_FIELDS);
VR_NODE_TYPE(AudioDestination, audio_destination, AUDIO_DESTINATION_FIELDS, NOT_IMPLEMENTED);

#define BIQUAD_FILTER_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) AUDIO_NODE_FIELDS(F) PROCESSOR_FIELDS(F) \
    F(INOUT, SFFloat, detune, "0", .range = "[0,)") \
    F(INOUT, SFFloat, frequency, "350", .range = "[0,)") \
    F(INOUT, SFFloat, qualityFactor, "1", .range = "[0,)") \
    F(INOUT, SFString, type, "\"LOWPASS\"")
VR_NODE_STRUCT(biquad_filter, BIQUAD_FILTER_FIELDS);
VR_NODE_TYPE(BiquadFilter, biquad_filter, BIQUAD_FILTER_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundProcessingNode|X3DChildNode");

#define BUFFER_AUDIO_SOURCE_FIELDS(F) \
    VR_URL_FIELDS(F) SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) \
    F(INOUT, MFFloat, buffer, "[]", .range = "[-1,1]") \
    F(INOUT, SFTime, bufferDuration, "0", .range = "[0,)") \
    F(OUT,   SFInt32, bufferlength, "0") \
    F(OUT,   SFInt32, channelCount, "0") \
    F(INOUT, SFFloat, detune, "0", .range = "[0,)") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, gain, "1") \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(OUT,   SFInt32, length, "0", .range = "[0,)") \
    F(INOUT, SFBool, loop, "FALSE") \
    F(INOUT, SFFloat, loopEnd, "0", .range = "[0,)") \
    F(INOUT, SFFloat, loopStart, "0", .range = "[0,)") \
    F(INOUT, SFInt32, numberOfChannels, "0", .range = "[0,)") \
    F(INOUT, SFFloat, playbackRate, "1") \
    F(INOUT, SFFloat, sampleRate, "0", .range = "[0,)")
VR_NODE_STRUCT(buffer_audio_source, BUFFER_AUDIO_SOURCE_FIELDS);
VR_NODE_TYPE(BufferAudioSource, buffer_audio_source, BUFFER_AUDIO_SOURCE_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundSourceNode|X3DChildNode|X3DUrlObject");

#define CHANNEL_MERGER_FIELDS(F) \
    SOUND_FIELDS(F) AUDIO_NODE_FIELDS(F)
VR_NODE_STRUCT(channel_merger, CHANNEL_MERGER_FIELDS);
VR_NODE_TYPE(ChannelMerger, channel_merger, CHANNEL_MERGER_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundChannelNode|X3DChildNode");

#define CHANNEL_SELECTOR_FIELDS(F) \
    SOUND_FIELDS(F) AUDIO_NODE_FIELDS(F) \
    F(INOUT, SFInt32, channelSelection, "0", .range = "[0,)")
VR_NODE_STRUCT(channel_selector, CHANNEL_SELECTOR_FIELDS);
VR_NODE_TYPE(ChannelSelector, channel_selector, CHANNEL_SELECTOR_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundChannelNode|X3DChildNode");

#define CHANNEL_SPLITTER_FIELDS(F) \
    SOUND_FIELDS(F) AUDIO_NODE_FIELDS(F) \
    F(INOUT, MFNode, outputs, "[]", .accepts = "X3DSoundChannelNode|X3DSoundProcessingNode|X3DSoundSourceNode")
VR_NODE_STRUCT(channel_splitter, CHANNEL_SPLITTER_FIELDS);
VR_NODE_TYPE(ChannelSplitter, channel_splitter, CHANNEL_SPLITTER_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundChannelNode|X3DChildNode");

#define CONVOLVER_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) AUDIO_NODE_FIELDS(F) PROCESSOR_FIELDS(F) \
    F(INOUT, MFFloat, buffer, "[]", .range = "[-1,1]") \
    F(INOUT, SFBool, normalize, "FALSE")
VR_NODE_STRUCT(convolver, CONVOLVER_FIELDS);
VR_NODE_TYPE(Convolver, convolver, CONVOLVER_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundProcessingNode|X3DChildNode");

#define DELAY_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) AUDIO_NODE_FIELDS(F) PROCESSOR_FIELDS(F) \
    F(INOUT, SFTime, delayTime, "0", .range = "[0,)") \
    F(INOUT, SFTime, maxDelayTime, "1", .range = "[0,)")
VR_NODE_STRUCT(delay, DELAY_FIELDS);
VR_NODE_TYPE(Delay, delay, DELAY_FIELDS, NOT_IMPLEMENTED, .is_a = "X3DSoundProcessingNode|X3DChildNode");

#define DYNAMICS_COMPRESSOR_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) AUDIO_NODE_FIELDS(F) PROCESSOR_FIELDS(F) \
    F(INOUT, SFTime, attack, "0.003", .range = "[0,)") \
    F(INOUT, SFFloat, knee, "30", .range = "[0,)") \
    F(INOUT, SFFloat, ratio, "12", .range = "[1,20]") \
    F(OUT,   SFFloat, reduction, "0", .range = "(,0]") \
    F(INOUT, SFTime, release, "0.25", .range = "[0,)") \
    F(INOUT, SFFloat, threshold, "-24", .range = "[-100,0]")
VR_NODE_STRUCT(dynamics_compressor, DYNAMICS_COMPRESSOR_FIELDS);
VR_NODE_TYPE(DynamicsCompressor, dynamics_compressor, DYNAMICS_COMPRESSOR_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundProcessingNode|X3DChildNode");

#define GAIN_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) AUDIO_NODE_FIELDS(F) PROCESSOR_FIELDS(F)
VR_NODE_STRUCT(gain, GAIN_FIELDS);
VR_NODE_TYPE(Gain, gain, GAIN_FIELDS, NOT_IMPLEMENTED, .is_a = "X3DSoundProcessingNode|X3DChildNode");

#define SOURCE_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFFloat, gain, "1") \
    F(OUT,   SFBool, isActive, "FALSE")

#define LISTENER_POINT_SOURCE_FIELDS(F) \
    TIME_DEPENDENT_FIELDS(F) SOURCE_FIELDS(F) \
    F(INOUT, SFBool, dopplerEnabled, "FALSE") \
    F(INOUT, SFFloat, interauralDistance, "0", .range = "[0,)") \
    F(INOUT, SFRotation, orientation, "0 0 1 0") \
    F(INOUT, SFVec3f, position, "0 0 0") \
    F(INOUT, SFBool, trackCurrentView, "FALSE")
VR_NODE_STRUCT(listener_point_source, LISTENER_POINT_SOURCE_FIELDS);
VR_NODE_TYPE(ListenerPointSource, listener_point_source, LISTENER_POINT_SOURCE_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundSourceNode|X3DChildNode");

#define MICROPHONE_SOURCE_FIELDS(F) \
    TIME_DEPENDENT_FIELDS(F) SOURCE_FIELDS(F) \
    F(INOUT, SFString, mediaDeviceID, "\"\"")
VR_NODE_STRUCT(microphone_source, MICROPHONE_SOURCE_FIELDS);
VR_NODE_TYPE(MicrophoneSource, microphone_source, MICROPHONE_SOURCE_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundSourceNode|X3DChildNode");

#define OSCILLATOR_SOURCE_FIELDS(F) \
    TIME_DEPENDENT_FIELDS(F) SOURCE_FIELDS(F) \
    F(INOUT, SFFloat, detune, "0", .range = "[0,)") \
    F(INOUT, SFFloat, frequency, "440", .range = "[0,)") \
    F(INOUT, SFNode, periodicWave, "NULL", .accepts = "PeriodicWave")
VR_NODE_STRUCT(oscillator_source, OSCILLATOR_SOURCE_FIELDS);
VR_NODE_TYPE(OscillatorSource, oscillator_source, OSCILLATOR_SOURCE_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundSourceNode|X3DChildNode");

#define PERIODIC_WAVE_FIELDS(F) \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, MFFloat, optionsImag, "[]") \
    F(INOUT, MFFloat, optionsReal, "[]") \
    F(INOUT, SFString, type, "\"SQUARE\"")
VR_NODE_STRUCT(periodic_wave, PERIODIC_WAVE_FIELDS);
VR_NODE_TYPE(PeriodicWave, periodic_wave, PERIODIC_WAVE_FIELDS, NOT_IMPLEMENTED,
             .container = "periodicWave");

#define SPATIAL_SOUND_FIELDS(F) \
    F(INOUT, MFNode, children, "[]", .accepts = AUDIO_NODES) \
    F(INOUT, SFFloat, coneInnerAngle, "6.2832") \
    F(INOUT, SFFloat, coneOuterAngle, "6.2832") \
    F(INOUT, SFFloat, coneOuterGain, "0") \
    F(INOUT, SFString, description, "\"\"") \
    F(INOUT, SFVec3f, direction, "0 0 1") \
    F(INOUT, SFString, distanceModel, "\"INVERSE\"") \
    F(INOUT, SFBool, dopplerEnabled, "FALSE") \
    F(INOUT, SFBool, enabled, "TRUE") \
    F(INOUT, SFBool, enableHRTF, "FALSE") \
    F(INOUT, SFFloat, gain, "1") \
    F(INOUT, SFFloat, intensity, "1", .range = "[0,1]") \
    F(INOUT, SFVec3f, location, "0 0 0") \
    F(INOUT, SFFloat, maxDistance, "10000", .range = "[0,)") \
    F(INOUT, SFFloat, priority, "0", .range = "[0,1]") \
    F(INOUT, SFFloat, referenceDistance, "1", .range = "[0,)") \
    F(INOUT, SFFloat, rolloffFactor, "1", .range = "[0,)") \
    F(INIT,  SFBool, spatialize, "TRUE")
VR_NODE_STRUCT(spatial_sound, SPATIAL_SOUND_FIELDS);
VR_NODE_TYPE(SpatialSound, spatial_sound, SPATIAL_SOUND_FIELDS, NOT_IMPLEMENTED);

#define STREAM_AUDIO_DESTINATION_FIELDS(F) \
    SOUND_FIELDS(F) AUDIO_NODE_FIELDS(F) \
    F(OUT,   SFBool, isActive, "FALSE") \
    F(INOUT, SFString, mediaDeviceID, "\"\"") \
    F(INOUT, MFString, streamIdentifier, "[]")
VR_NODE_STRUCT(stream_audio_destination, STREAM_AUDIO_DESTINATION_FIELDS);
VR_NODE_TYPE(StreamAudioDestination, stream_audio_destination, STREAM_AUDIO_DESTINATION_FIELDS,
             NOT_IMPLEMENTED);

#define STREAM_AUDIO_SOURCE_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) SOURCE_FIELDS(F) \
    F(INOUT, MFString, streamIdentifier, "[]")
VR_NODE_STRUCT(stream_audio_source, STREAM_AUDIO_SOURCE_FIELDS);
VR_NODE_TYPE(StreamAudioSource, stream_audio_source, STREAM_AUDIO_SOURCE_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundSourceNode|X3DChildNode");

#define WAVE_SHAPER_FIELDS(F) \
    SOUND_FIELDS(F) TIME_DEPENDENT_FIELDS(F) AUDIO_NODE_FIELDS(F) PROCESSOR_FIELDS(F) \
    F(INOUT, MFFloat, curve, "[]") \
    F(INOUT, SFString, oversample, "\"NONE\"")
VR_NODE_STRUCT(wave_shaper, WAVE_SHAPER_FIELDS);
VR_NODE_TYPE(WaveShaper, wave_shaper, WAVE_SHAPER_FIELDS, NOT_IMPLEMENTED,
             .is_a = "X3DSoundProcessingNode|X3DChildNode");
/* clang-format on */
