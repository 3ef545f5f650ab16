/* The callbacks that Duktape makes while a script runs. */
#pragma once

#include <stdbool.h>

struct vr_script_engine;

/* Once true, it stays so until the script has unwound, so no catch block can go on. */
bool vr_js_must_halt(struct vr_script_engine *engine);
/* The same, or the native stack is too deep. */
bool vr_js_must_not_call(struct vr_script_engine *engine);
double vr_js_random(struct vr_script_engine *engine);
/* The scene's time. */
double vr_js_milliseconds(const struct vr_script_engine *engine);
