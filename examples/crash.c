/* A kernel to try a debugger and a profiler on: see debugging.md.
 *
 *     crash [OPTION...]          passes it a bad pointer
 *     crash spin [OPTION...]     keeps it busy for a moment
 *     crash show [OPTION...]     prints its assembly
 */
#include <foldjit.h>
#include <stdio.h>
#include <string.h>

static const char source[] = "long total(const int *x, int n)\n"
                             "{\n"
                             "    long sum = 0;\n"
                             "    for (int i = 0; i < n; i++)\n"
                             "        sum += x[i];\n"
                             "    return sum;\n"
                             "}\n";

enum { LENGTH = 4096, CALLS = 500000 };

int main(int count, char **words)
{
    static int numbers[LENGTH];
    bool has_mode = count > 1 && words[1][0] != '-';
    const char *mode = has_mode ? words[1] : "crash";
    fj_error *error = NULL;
    fj_engine *engine = fj_engine_new(NULL);
    fj_module *module =
        fj_compile(engine, source, (const char *const *)words + 1 + has_mode, &error);
    fj_engine_free(engine);
    if (!module) {
        fputs(fj_error_message(error), stderr);
        fj_error_free(error);
        return 1;
    }

    long (*total)(const int *, int) =
        (long (*)(const int *, int))fj_module_function(module, "total");
    if (strcmp(mode, "show") == 0)
        fputs(fj_module_assembly(module), stdout);
    else if (strcmp(mode, "spin") == 0)
        for (int i = 0; i < CALLS; i++)
            total(numbers, LENGTH);
    else
        printf("%ld\n", total(NULL, LENGTH));
    fj_module_free(module);
    return 0;
}
