/* A walk over part of the graph as it is shown, for questions too rare to keep a stage for. */
#pragma once

#include "scene/scene.h"

typedef enum vr_survey_step { VR_SURVEY_ENTER, VR_SURVEY_SKIP, VR_SURVEY_STOP } vr_survey_step;

/* Make it the first member of a struct that holds what `visit` finds. */
typedef struct vr_survey vr_survey;
struct vr_survey {
    vr_scene *scene;
    /* For each use of a node, resolved, in document order. `matrix` takes its parent's frame to the world. */
    vr_survey_step (*visit)(vr_survey *survey, vr_node *node, const vr_mat4 *matrix);
    bool placeless; /* matrices are not needed, and all the children of a director or a LOD count */
};

/* False after an error. */
bool vr_survey_run(vr_survey *survey, vr_node_span nodes, const vr_mat4 *matrix);
/* The matrix that takes the frame of a resolved node's children to the world. */
vr_mat4 vr_survey_inner_matrix(const vr_scene *scene, const vr_node *node, const vr_mat4 *outer);
/* The children of a resolved node, as a placeless survey sees them. */
vr_node_span vr_survey_all_children(const vr_node *node);
