#include "base/quota.h"

#include <inttypes.h>

#include "base/call_stack.h"

/* Stack for the calls that the deepest level of a recursion makes. */
enum { SPARE_STACK = 128 << 10 };

#define QUOTA_ROW(name, option, initial, counted) {option, counted, initial},
static const vr_quota_info rows[VR_QUOTA_COUNT] = {VR_QUOTAS(QUOTA_ROW)};

const vr_quota_info *vr_quota_describe(vr_quota quota)
{
    return &rows[quota];
}

vr_quotas vr_quotas_default(void)
{
    vr_quotas quotas = {0};
    for (size_t i = 0; i < VR_QUOTA_COUNT; i++)
        quotas.most[i] = rows[i].initial;
    return quotas;
}

/* Sets the log's fault. False if this limit has been reported since the fault was cleared. */
static bool is_first_breach(vr_log *log, vr_quota quota)
{
    if (log->fault < VR_FAULT_LIMIT) {
        log->fault = VR_FAULT_LIMIT;
        log->limits_reported = 0;
    }
    bool is_first = !(log->limits_reported >> quota & 1U);
    log->limits_reported |= 1U << quota;
    return is_first;
}

bool vr_within(const vr_quotas *quotas, vr_quota quota, uint64_t amount, vr_log *log, vr_place place)
{
    if (amount <= quotas->most[quota])
        return true;
    if (is_first_breach(log, quota))
        vr_fail(log, place, "over the limit of %" PRIu64 " %s; if that is meant, raise it with --%s",
                quotas->most[quota], rows[quota].counted, rows[quota].option);
    return false;
}

bool vr_may_recurse(const vr_quotas *quotas, vr_quota quota, uint64_t depth, vr_log *log, vr_place place)
{
    if (!vr_within(quotas, quota, depth, log, place))
        return false;
    if (depth <= rows[quota].initial || vr_call_stack_left() >= SPARE_STACK)
        return true;
    if (is_first_breach(log, quota))
        vr_fail(log, place, "the call stack is too small for %" PRIu64 " %s; raise it with ulimit -s", depth,
                rows[quota].counted);
    return false;
}

bool vr_take_memory(vr_quotas *quotas, uint64_t bytes, vr_log *log, vr_place place)
{
    if (!vr_within(quotas, VR_QUOTA_MEMORY, quotas->memory + bytes, log, place))
        return false;
    quotas->memory += bytes;
    return true;
}

bool vr_hold_memory(vr_quotas *quotas, uint64_t *held, uint64_t bytes, vr_log *log, vr_place place)
{
    if (bytes <= *held)
        vr_return_memory(quotas, *held - bytes);
    else if (!vr_take_memory(quotas, bytes - *held, log, place))
        return false;
    *held = bytes;
    return true;
}
