/* Duktape, from the source that duktape-dev installs, with the hooks of script/engine/hooks.h switched on. */
#define DUK_COMPILING_DUKTAPE
#define DUK_SINGLE_FILE
#include <duk_config.h>

#include "script/engine/hooks.h"

#undef DUK_EXTERNAL_DECL
#undef DUK_EXTERNAL
#define DUK_EXTERNAL_DECL __attribute__((visibility("hidden"))) extern
#define DUK_EXTERNAL __attribute__((visibility("hidden")))

/* These two expand inside Duktape's functions. `ctr` is the count of instructions until the next check,
 * which is otherwise too long for many endless Scripts; `thr` is the running thread. */
#define DUK_USE_INTERRUPT_COUNTER
#define DUK_USE_EXEC_TIMEOUT_CHECK(engine) (ctr = 1024, vr_js_must_halt(engine))
#define DUK_USE_NATIVE_STACK_CHECK() \
    (!thr->heap->creating_error && !thr->heap->augmenting_error && vr_js_must_not_call(thr->heap->heap_udata))

/* The compiler makes no such check, so its own limit has to fit the stack. */
#undef DUK_USE_COMPILER_RECLIMIT
#define DUK_USE_COMPILER_RECLIMIT 500

#define DUK_USE_GET_RANDOM_DOUBLE(engine) vr_js_random(engine)
#undef DUK_USE_DATE_GET_NOW
#undef DUK_USE_GET_MONOTONIC_TIME
#define DUK_USE_DATE_GET_NOW(thread) vr_js_milliseconds((thread)->heap->heap_udata)

/* Only the browser knows the time zone of a page. */
#ifdef __wasm__
int vr_page_time_zone(double date);
#undef DUK_USE_DATE_TZO_GMTIME
#undef DUK_USE_DATE_TZO_GMTIME_R
#undef DUK_USE_DATE_GET_LOCAL_TZOFFSET
#define DUK_USE_DATE_GET_LOCAL_TZOFFSET(date) vr_page_time_zone(date)
#endif

/* Duktape adds 0 to null pointers, at which clang's UBSan would end every run that has a Script. */
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <duktape.c>
#ifdef __clang__
#pragma clang attribute pop
#endif
