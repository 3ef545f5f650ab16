/* Dates in cells and on axes. They are seconds since 1970, and one with no zone counts as UTC. */
#pragma once

#include "base/buffer.h"

typedef enum vr_date_order { VR_ANY_ORDER, VR_DAY_FIRST, VR_MONTH_FIRST, VR_YEAR_FIRST } vr_date_order;

/* From fine to coarse. */
typedef enum vr_date_unit { VR_SECOND, VR_MINUTE, VR_HOUR, VR_DAY, VR_MONTH, VR_YEAR } vr_date_unit;

typedef struct vr_date {
    double seconds;
    vr_date_unit written; /* the finest unit in its text */
} vr_date;

/* `order` is for three numbers of which the first has no four digits. With VR_ANY_ORDER only those between
 * points are read, with the day first. */
bool vr_read_date(const char *cell, vr_date_order order, vr_date *date);
/* From "dmy", "%m/%d/%Y", "DD.MM.YYYY" and the like. */
vr_date_order vr_date_order_of(const char *format);
/* The coarsest unit of which it is the start. */
vr_date_unit vr_date_grain(double seconds);
/* The start of the step that holds it, or of one so many steps later. A step is `count` units. */
double vr_date_step(double seconds, vr_date_unit unit, int count, int steps);
/* As in ISO 8601, down to that unit. */
void vr_write_iso_date(vr_buffer *out, double seconds, vr_date_unit unit);
/* `pattern` has the letters Y for the year, b for the month's name, d for the day, and H, M and S. */
void vr_write_date(vr_buffer *out, double seconds, const char *pattern);
