/* A sequencer steps through its values, and sends each when it comes to it. */
#include "nodes/interpolation/interpolator.h"

/* clang-format off */
#define SEQUENCER_FIELDS(F, List, Output, initial)     \
    VR_INTERPOLATOR_FIELDS(F, List, Output, initial, ) \
    F(IN, SFBool, next,     "FALSE")                   \
    F(IN, SFBool, previous, "FALSE")
/* clang-format on */

#define BOOLEAN_FIELDS(F) SEQUENCER_FIELDS(F, MFBool, SFBool, "FALSE")
#define INTEGER_FIELDS(F) SEQUENCER_FIELDS(F, MFInt32, SFInt32, "0")

typedef struct sequence_state {
    size_t index;
    bool placed; /* it has come to some value */
    bool sent;   /* the value at `index`, since the lists last changed */
} sequence_state;

/* Moves as the event asks. Whether there is a value to send. */
static bool step_sequence(const vr_keyed_node *node, const void *field, size_t values, const bool *next,
                          const bool *previous, sequence_state *at)
{
    if (field == &node->set_fraction) {
        if (!at->sent)
            vr_interpolator_check(&node->base);
        size_t count = vr_min_size(node->key.count, values);
        size_t index = vr_key_at(node->key.items, count, node->set_fraction);
        if (count == 0 || (at->sent && index == at->index))
            return false;
        at->index = index;
    } else if (field == next || field == previous) {
        if (values == 0 || !*(const bool *)field)
            return false;
        size_t stride = field == next ? at->placed : values - 1;
        at->index = (vr_min_size(at->index, values - 1) + stride) % values;
    } else {
        at->sent = false;
        return false;
    }
    at->placed = true;
    return true;
}

#define SEQUENCER_NODE(name, FIELDS)                                                                   \
    typedef struct name {                                                                              \
        VR_NODE_MEMBERS(FIELDS)                                                                        \
        sequence_state at;                                                                             \
    } name;                                                                                            \
    static void name##_receive(vr_node *node, const void *field)                                       \
    {                                                                                                  \
        name *self = (name *)node;                                                                     \
        if (step_sequence(VR_NODE_CAST(vr_keyed_node, node), field, self->keyValue.count, &self->next, \
                          &self->previous, &self->at)) {                                               \
            self->at.sent = vr_may_send(node, &self->value_changed);                                   \
            VR_EMIT(self, value_changed, self->keyValue.items[self->at.index]);                        \
        }                                                                                              \
    }                                                                                                  \
    struct name

#define SEQUENCER \
    .component = "EventUtilities", .is_a = "X3DSequencerNode|X3DChildNode", .finish = vr_interpolator_finish

SEQUENCER_NODE(boolean_sequencer, BOOLEAN_FIELDS);
VR_NODE_TYPE(BooleanSequencer, boolean_sequencer, BOOLEAN_FIELDS, SEQUENCER,
             .receive = boolean_sequencer_receive);

SEQUENCER_NODE(integer_sequencer, INTEGER_FIELDS);
VR_NODE_TYPE(IntegerSequencer, integer_sequencer, INTEGER_FIELDS, SEQUENCER,
             .receive = integer_sequencer_receive);
