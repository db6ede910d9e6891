#include "results.h"

#include <math.h>
#include <string.h>

double results_number(const json_t *rows, size_t i, const char *key)
{
    const json_t *value = json_object_get(json_array_get(rows, i), key);
    return value ? json_number_value(value) : NAN;
}

const char *results_text(const json_t *rows, size_t i, const char *key)
{
    const char *text = json_string_value(json_object_get(json_array_get(rows, i), key));
    return text ? text : "";
}

json_t *results_group(const json_t *rows, size_t i, const char *key)
{
    json_t *group = json_array();
    for (size_t j = 0; j < json_array_size(rows); j++) {
        if (strcmp(results_text(rows, j, key), results_text(rows, i, key)) != 0)
            continue;
        if (j < i) {
            json_decref(group);
            return NULL;
        }
        json_array_append(group, json_array_get(rows, j));
    }
    return group;
}

size_t results_rank(const json_t *rows, size_t i)
{
    size_t rank = 0;
    double own = results_number(rows, i, "vs_best");
    for (size_t j = 0; j < json_array_size(rows); j++) {
        double other = results_number(rows, j, "vs_best");
        rank += other > own || (other == own && j < i);
    }
    return rank;
}
