#include "nodes/particle_systems/population.h"

static vr_particle_time span_of_seconds(float seconds)
{
    return (vr_particle_time)(vr_clamp(seconds, 1e-3f, 1e9f) * VR_PARTICLE_SECOND);
}

bool vr_population_resize(vr_population *population, size_t count)
{
    size_t before = population->particles.count;
    if (!VR_RESERVE(population->particles, count) || !VR_RESIZE(population->next_births, count))
        return false;
    population->particles.count = count;
    double apart = population->rules.emission.is_explosive
                       ? 0
                       : (double)span_of_seconds(population->rules.lifetime) /
                             (double)vr_max_size(count - vr_min_size(before, count), 1);
    for (size_t i = before; i < count; i++) {
        population->particles.items[i] = (vr_particle){0};
        population->next_births.items[i] =
            population->time + (vr_particle_time)(apart * (double)(i - before));
    }
    return true;
}

/* The last birth of that place up to `time`. `moved_to` is where the emitter is by then. */
static void give_birth(vr_population *population, size_t place, vr_particle_time time, vr_vec3 moved_to,
                       const vr_emitter_source *source, uint64_t seed)
{
    const vr_birth_rules *rules = &population->rules;
    vr_dice dice = vr_dice_of(seed, place);
    vr_particle_time life = span_of_seconds(vr_roll_around(&dice, rules->lifetime, rules->variation));
    vr_particle_time period =
        rules->emission.is_explosive ? span_of_seconds(rules->lifetime * (1 + rules->variation)) : life;
    vr_particle_time *next = &population->next_births.items[place], birth = time - (time - *next) % period;
    *next = birth + period;
    if (!rules->creates)
        return;
    vr_particle *particle = &population->particles.items[place];
    *particle = (vr_particle){.since = birth, .birth = birth, .death = birth + life};
    vr_emission emission = rules->emission;
    if (time > population->time)
        emission.position =
            vr_lerp3(emission.position, moved_to,
                     (float)((double)(birth - population->time) / (double)(time - population->time)));
    dice = vr_dice_of(dice.state, (uint64_t)birth);
    vr_emit(&emission, source, &dice, particle);
}

void vr_population_advance(vr_population *population, vr_particle_time time, const vr_birth_rules *rules,
                           const vr_emitter_source *source, const vr_particle_motion *motion)
{
    /* An emitter that moves in tick after tick leaves an even trail. One that jumps leaves none. */
    vr_vec3 from = population->rules.emission.position;
    bool is_moving = vr_length(vr_sub(rules->emission.position, from)) > 0;
    vr_vec3 moved_to = is_moving && population->was_moving ? rules->emission.position : from;
    const vr_particle_time *next_births = population->next_births.items;
    /* So short a loop runs at half speed if it happens to lie in two lines of the cache. */
#pragma GCC unroll 4
    for (size_t i = 0, count = population->particles.count; i < count; i++)
        if (__builtin_expect(next_births[i] <= time, false))
            give_birth(population, i, time, moved_to, source, motion->seed);
    for (size_t i = 0; vr_goes_by_steps(motion) && i < population->particles.count; i++)
        if (population->particles.items[i].death > time)
            vr_step_particle(motion, &population->particles.items[i], time);
    population->was_moving = time > population->time ? is_moving : population->was_moving;
    population->time = time;
    population->rules = *rules;
}

void vr_population_settle(vr_population *population, const vr_particle_motion *motion)
{
    for (size_t i = 0; i < population->particles.count; i++)
        if (population->particles.items[i].death > population->time)
            population->particles.items[i] =
                vr_particle_at(motion, &population->particles.items[i], population->time);
}

void vr_population_free(vr_population *population)
{
    VR_FREE(population->particles);
    VR_FREE(population->next_births);
    *population = (vr_population){0};
}
