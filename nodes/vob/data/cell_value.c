#include "nodes/vob/data/cell_value.h"

#include "field/parse.h"

#include <float.h>
#include <string.h>

static bool store_text(vr_type type, const char *text, void *value)
{
    vr_string string = {0};
    vr_MFString list = {0};
    bool ok = vr_string_set(&string, text, strlen(text)) &&
              (type == VR_SFString || vr_list_append(type, &list, &string));
    if (ok)
        vr_value_assign(type, value, type == VR_SFString ? (const void *)&string : &list);
    vr_value_clear(VR_SFString, &string);
    vr_value_clear(VR_MFString, &list);
    return ok;
}

static bool store_number(vr_type type, double number, void *value)
{
    if (type == VR_SFInt32 && !(fabs(number) <= INT32_MAX && number == floor(number)))
        return false;
    if (type == VR_SFInt32)
        *(int32_t *)value = (int32_t)number;
    else if (type == VR_SFFloat)
        *(float *)value = (float)fmin(fmax(number, -FLT_MAX), FLT_MAX);
    else
        *(double *)value = number;
    return true;
}

static bool store_truth(const char *cell, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < VR_COUNT_OF(words); i++) {
        if (vr_same_letters(cell, words[i])) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

bool vr_read_cell_value(const vr_table *table, vr_column *column, uint32_t row, const vr_field *field,
                        void *value)
{
    const char *cell = vr_table_cell(table, row, column->index);
    vr_type type = field->type;
    if (!*cell)
        return false;
    if (vr_type_item(type) == VR_SFString)
        return store_text(type, cell, value) || vr_out_of_memory(table->source.log);
    bool is_number = type == VR_SFFloat || type == VR_SFDouble || type == VR_SFTime || type == VR_SFInt32;
    if (is_number && column->values && isnan(column->values[row])) {
        vr_table_warn_of_misfits(table, column);
        return false;
    }
    bool ok = is_number && column->values ? store_number(type, column->values[row], value)
              : type == VR_SFBool
                  ? store_truth(cell, value)
                  : !vr_field_holds_nodes(field) && vr_value_parse(type, value, cell, VR_SYNTAX_XML).ok;
    if (!ok)
        vr_table_warn(
            table, row,
            "\"%.40s\" in column \"%.100s\" is no %s, so %s keeps its default; mend it, or leave it empty",
            cell, column->name, vr_types[type].name, field->name);
    return ok;
}
