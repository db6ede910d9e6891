/* Nearest-neighbour search. The dimension is known only at run time, and binding it lets foldjit
 * turn the loop over it into straight vector code.
 *
 *     cc nearest.c $(pkg-config --cflags --libs foldjit) -o nearest && ./nearest 96 */
#include <foldjit.h>

#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 1000, PLANTED = 617, LARGEST_DIMENSION = 4096 };

static const char source[] =
    "#include <math.h>\n"
    "int nearest(const float *points, int count, const float *query, int dimension)\n"
    "{\n"
    "    int best = -1;\n"
    "    float least = INFINITY;\n"
    "    for (int p = 0; p < count; p++, points += dimension) {\n"
    "        float distance = 0;\n"
    "        for (int i = 0; i < dimension; i++)\n"
    "            distance += (points[i] - query[i]) * (points[i] - query[i]);\n"
    "        if (distance < least) {\n"
    "            least = distance;\n"
    "            best = p;\n"
    "        }\n"
    "    }\n"
    "    return best;\n"
    "}\n";

typedef int Nearest(const float *points, int count, const float *query, int dimension);

static fj_module *compile_for(fj_engine *engine, int dimension)
{
    char binding[64];
    snprintf(binding, sizeof binding, "--bind=dimension=%d", dimension);
    const char *options[] = {"--name=search.c", "--fp=reassoc", binding, NULL};
    fj_error *error = NULL;
    fj_module *module = fj_compile(engine, source, options, &error);
    fputs(module ? fj_module_explain(module) : fj_error_message(error), module ? stdout : stderr);
    fj_error_free(error);
    return module;
}

/* Looks for one of the points among them all. */
static int search(Nearest *nearest, int dimension)
{
    float *points = calloc((size_t)POINTS * (size_t)dimension, sizeof(float));
    if (!points)
        return -1;
    for (int i = 0; i < POINTS * dimension; i++)
        points[i] = (float)((unsigned)i * 2654435761U >> 8) / (1 << 24);
    int found = nearest(points, POINTS, points + PLANTED * dimension, dimension);
    free(points);
    return found;
}

int main(int count, char **arguments)
{
    long dimension = count > 1 ? strtol(arguments[1], NULL, 10) : 96;
    if (dimension < 1 || dimension > LARGEST_DIMENSION) {
        fprintf(stderr, "usage: nearest [DIMENSION], from 1 to %d\n", LARGEST_DIMENSION);
        return 2;
    }
    fj_engine *engine = fj_engine_new(NULL);
    fj_module *module = compile_for(engine, (int)dimension);
    fj_engine_free(engine);
    if (!module)
        return EXIT_FAILURE;
    int found = search((Nearest *)fj_module_function(module, "nearest"), (int)dimension);
    printf("nearest in %ld dimensions: point %d\n", dimension, found);
    fj_module_free(module);
    return found == PLANTED ? EXIT_SUCCESS : EXIT_FAILURE;
}
