/* Starts and stops scripts, and makes every call into one. */
#include "graph/cascade.h"
#include "script/cell.h"

enum { MOST_PROCESSED_CALLS = 1000, MOST_JOBS_IN_A_ROW = 100000 };

vr_script_engine *vr_script_engine_create(vr_graph *graph)
{
    vr_script_engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return NULL;
    engine->graph = graph;
    engine->frame_rate = 60;
    graph->scripts = engine;
    return engine;
}

static void close_engine(vr_script_engine *engine)
{
    engine->is_closed = true;
    for (size_t i = 0; i < engine->scripts.count; i++)
        if (engine->scripts.items[i])
            engine->scripts.items[i]->thread = NULL;
    vr_js_heap_free(engine);
}

static void stop(vr_script *script)
{
    if (!script->thread)
        return;
    script->thread = NULL;
    duk_safe_call(script->engine->context, vr_js_drop_thread, script, 0, 0);
}

/* Calls into the script, and deals with what went wrong. Leaves `results` values if nothing did. */
static bool attempt(vr_script *script, duk_context *ctx, duk_safe_call_function function, void *argument,
                    duk_idx_t results, bool must_succeed)
{
    vr_script_engine *engine = script->engine;
    duk_idx_t top = duk_get_top(ctx);
    engine->heap.made_bytes = engine->heap.refusals = engine->heap.late_allocations = 0;
    engine->thrown_line = 0;
    vr_js_time_limit_begin(engine);
    bool failed = duk_safe_call(ctx, function, argument, 0, results > 0 ? results : 1) != DUK_EXEC_SUCCESS;
    vr_js_halt halt = engine->halt;
    bool may_go_on = vr_js_time_limit_end(engine);
    engine->halt = VR_JS_RUNNING;
    if (!failed && halt == VR_JS_RUNNING) {
        duk_set_top(ctx, top + results);
        return true;
    }

    bool is_stopped = must_succeed || halt != VR_JS_RUNNING;
    duk_set_top(ctx, top + 1);
    vr_js_report(ctx, halt, is_stopped);
    duk_set_top(ctx, top);
    engine->halt = VR_JS_RUNNING;
    engine->running = NULL;
    if (is_stopped)
        stop(script);
    if (!may_go_on || (halt == VR_JS_TOO_BIG && !vr_js_heap_recover(engine))) {
        vr_node_warn(script->node, "too many Scripts went past their limits, so all of them are stopped");
        close_engine(engine);
    }
    return false;
}

static bool open_engine(vr_script *script)
{
    vr_script_engine *engine = script->engine;
    engine->running = NULL;
    engine->context = vr_js_heap_create(engine);
    if (!engine->context)
        longjmp(*engine->escape, 1);
    if (duk_safe_call(engine->context, vr_js_set_up, engine, 0, 0) != DUK_EXEC_SUCCESS)
        longjmp(*engine->escape, 1);
    engine->running = script;
    return true;
}

static bool start(vr_script *script)
{
    vr_script_engine *engine = script->engine;
    script->start_stamp = engine->graph->stamp;
    return (engine->context || open_engine(script)) &&
           attempt(script, engine->context, vr_js_make_thread, script, 0, true) &&
           attempt(script, script->thread, vr_js_run_program, script, vr_js_function_count(script), true);
}

static void measure_frame_rate(vr_script_engine *engine)
{
    const vr_graph *graph = engine->graph;
    if (engine->seen_time > 0 && graph->now > engine->seen_time)
        engine->frame_rate = (graph->stamp - engine->seen_stamp) / (graph->now - engine->seen_time);
    engine->seen_time = graph->now;
    engine->seen_stamp = graph->stamp;
}

static void perform(vr_js_job *job)
{
    vr_script *script = job->script;
    script->is_initializing = job->task == VR_JS_START;
    if (script->is_initializing ? start(script) : script->thread != NULL)
        attempt(script, script->thread, vr_js_call, job, 0, false);
    script->engine->running = NULL;
    if (script->engine->context) {
        vr_js_forget_recent(script->engine);
        vr_js_heap_tidy(script->engine);
    }
}

static void perform_guarded(vr_script_engine *engine, vr_js_job *job)
{
    jmp_buf escape;
    engine->escape = &escape;
    engine->running = job->script;
    if (setjmp(escape) == 0) {
        perform(job);
    } else {
        if (engine->graph->quotas.most[VR_QUOTA_SCRIPT_BYTES] < engine->heap.bytes)
            vr_node_warn(job->script->node,
                         "no Script can run in so little memory; raise --max-script-bytes");
        else
            vr_out_of_memory(engine->graph->log);
        engine->halt = VR_JS_RUNNING;
        close_engine(engine);
    }
    engine->escape = NULL;
}

/* Scripts that write to each other's inputs take turns here, so none is entered twice. */
static void run_job(vr_js_job *job)
{
    vr_script_engine *engine = job->script->engine;
    measure_frame_rate(engine);
    size_t done = 0;
    for (size_t count = 0;; count++) {
        if (!engine->is_closed && count <= MOST_JOBS_IN_A_ROW + engine->scripts.count) {
            vr_script *script = job->script;
            perform_guarded(engine, job);
            engine->running = script;
            vr_js_send_edits(engine);
            script->is_initializing = false;
        } else if (!engine->is_closed) {
            vr_node_warn(job->script->node, "events dropped: Scripts keep writing to each other's inputs");
        }
        vr_value_clear(job->type, &job->value);
        if (done == engine->waiting.count)
            break;
        *job = engine->waiting.items[done++];
    }
    engine->waiting.count = 0;
    engine->running = NULL;
}

static void submit(vr_script *script, vr_js_task task, const vr_field *input)
{
    vr_script_engine *engine = script->engine;
    if (engine->is_closed)
        return;
    vr_js_job job = {.script = script, .task = task, .input = input, .type = input ? input->type : VR_SFBool};
    if (input)
        vr_value_assign(job.type, &job.value, vr_node_value(script->node, input));
    if (!engine->running) {
        run_job(&job);
    } else if (!VR_PUSH(engine->waiting, job)) {
        vr_value_clear(job.type, &job.value);
        vr_out_of_memory(engine->graph->log);
    }
}

static bool take_slot(vr_script_engine *engine, vr_script *script)
{
    if (engine->free_slots.count == 0) {
        script->slot = (uint32_t)engine->scripts.count;
        return VR_RESERVE(engine->free_slots, engine->scripts.count + 1) && VR_PUSH(engine->scripts, script);
    }
    script->slot = engine->free_slots.items[--engine->free_slots.count];
    engine->scripts.items[script->slot] = script;
    return true;
}

vr_script *vr_script_create(vr_node *node, const vr_script_host *host, vr_string source, vr_place origin)
{
    vr_script_engine *engine = node->graph->scripts;
    vr_script *script = calloc(1, sizeof *script + node->type->field_count);
    if (!script || !take_slot(engine, script)) {
        free(script);
        vr_out_of_memory(node->graph->log);
        return NULL;
    }
    script->engine = engine;
    script->node = node;
    script->host = host;
    script->origin = origin;
    script->random = vr_hash_number(0, ++engine->started);
    vr_value_assign(VR_SFString, &script->source, &source);
    return script;
}

void vr_script_start(vr_script *script)
{
    submit(script, VR_JS_START, NULL);
}

static void shut_down(vr_script *script)
{
    vr_script_engine *engine = script->engine;
    if (script->thread)
        submit(script, VR_JS_SHUT_DOWN, NULL);
    jmp_buf escape;
    engine->escape = &escape;
    if (setjmp(escape) == 0)
        stop(script);
    else
        close_engine(engine);
    engine->escape = NULL;
}

bool vr_script_engine_is_busy(const vr_script_engine *engine)
{
    return engine->running != NULL;
}

void vr_script_free(vr_script *script)
{
    if (!script)
        return;
    vr_script_engine *engine = script->engine;
    shut_down(script);
    engine->scripts.items[script->slot] = NULL;
    engine->free_slots.items[engine->free_slots.count++] = script->slot;
    vr_value_clear(VR_SFString, &script->source);
    free(script->exact);
    free(script);
}

void vr_script_receive(vr_script *script, const vr_field *input)
{
    submit(script, VR_JS_EVENT, input);
}

static bool late_outputs_are_pending(const vr_script *script)
{
    return script->has_late_outputs && script->engine->graph->stamp != script->start_stamp;
}

void vr_script_prepare(vr_script *script)
{
    if (late_outputs_are_pending(script))
        vr_node_request_events_processed(script->node);
    if (script->thread && script->has_prepare)
        submit(script, VR_JS_PREPARE, NULL);
    else if (!script->has_late_outputs)
        vr_node_set_awake(script->node, false);
}

static void send_late_outputs(vr_script *script)
{
    const vr_node_type *type = script->node->type;
    for (size_t i = 0; i < type->field_count; i++)
        if (script->marks[i] == VR_JS_LATE)
            vr_send(script->node, vr_node_value(script->node, &type->fields[i]));
    script->has_late_outputs = false;
}

void vr_script_events_processed(vr_script *script)
{
    if (late_outputs_are_pending(script))
        send_late_outputs(script);
    if (!script->had_events)
        return;
    script->had_events = false;
    uint32_t stamp = script->engine->graph->stamp;
    script->processed_calls = stamp == script->processed_stamp ? script->processed_calls + 1 : 1;
    script->processed_stamp = stamp;
    if (script->processed_calls <= MOST_PROCESSED_CALLS)
        submit(script, VR_JS_EVENTS_PROCESSED, NULL);
    else
        vr_node_warn(script->node, "eventsProcessed() skipped: it keeps sending events to its own Script");
}

void vr_script_engine_shut_down(vr_script_engine *engine)
{
    if (!engine)
        return;
    for (size_t i = 0; i < engine->scripts.count; i++)
        if (engine->scripts.items[i] && engine->scripts.items[i]->thread)
            submit(engine->scripts.items[i], VR_JS_SHUT_DOWN, NULL);
    close_engine(engine);
}

void vr_script_engine_free(vr_script_engine *engine)
{
    if (!engine)
        return;
    close_engine(engine);
    engine->graph->scripts = NULL;
    VR_FREE(engine->scripts);
    VR_FREE(engine->free_slots);
    VR_FREE(engine->waiting);
    VR_FREE(engine->edits);
    vr_map_free(&engine->edited);
    VR_FREE(engine->writes);
    vr_map_free(&engine->written);
    vr_map_free(&engine->objects);
    vr_buffer_free(&engine->text);
    free(engine);
}
