#include "libraries.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

void *libraries_find_openblas(Bench *bench)
{
    setenv("OPENBLAS_NUM_THREADS", "1", true);
    const char *name = variable_or("OPENBLAS", "libopenblas.so.0");
    void *library = dlopen(name, RTLD_NOW);
    const char *(*describe)(void) =
        library ? __extension__(const char *(*)(void)) dlsym(library, "openblas_get_config") : NULL;
    if (!describe) {
        bench_note(bench, "skipped: OpenBLAS, as '%s' cannot be loaded (set OPENBLAS)", name);
        return NULL;
    }
    bench_note(bench, "compared with %s, on one thread", describe());
    return library;
}

static const char *find_python(Bench *bench)
{
    const char *python = variable_or("PYTHON", "python3");
    const char *version = bench_run(
        bench, "env", python, "-c",
        "try: import numpy; print(numpy.__version__, end='')\nexcept ImportError: exit(1)", NULL);
    if (!version) {
        bench_note(bench, "skipped: NumPy, as '%s' cannot import it (set PYTHON)", python);
        return NULL;
    }
    bench_note(bench, "compared with NumPy %s, called from Python", version);
    return python;
}

Libraries libraries_find(Bench *bench)
{
    void *openblas = libraries_find_openblas(bench);
    return (Libraries){openblas, find_python(bench)};
}

bool libraries_have(const Kernel *kernel)
{
    return settings_find(&kernel->settings, "openblas", NULL) ||
           settings_find(&kernel->settings, "numpy", NULL);
}

Code libraries_openblas(const Libraries *libraries, const Kernel *kernel)
{
    const char *name = settings_find(&kernel->settings, "openblas", NULL);
    return name && libraries->openblas ? __extension__(Code) dlsym(libraries->openblas, name)
                                       : NULL;
}

static const char *numpy_setup(Arena *arena, const Harness *harness)
{
    const char *setup = "import numpy as np";
    for (uint32_t i = 0; i < harness->kernel->parameters.count; i++) {
        const Parameter *parameter = &harness->kernel->parameters.items[i];
        if (parameter->value)
            continue;
        const CType *type = parameter->element.fields.items[0].type;
        const char *kind = type_is_float(type) ? "f" : type_is_signed(type) ? "i" : "u";
        setup =
            arena_format(arena, "%s; %s = np.random.uniform(-99, 99, %ld).astype('%s%zu')", setup,
                         parameter->name, harness->lengths[i], kind, (size_t)type_size(type));
    }
    return setup;
}

double libraries_numpy_seconds(const Libraries *libraries, const Race *race)
{
    enum { BYTES_PER_ROUND = 1 << 24, BYTES_PER_CALL_OVERHEAD = 1 << 14 };
    Arena *arena = race->bench->arena;
    const char *statement = settings_find(&race->kernel->settings, "numpy", NULL);
    if (!statement || !libraries->python)
        return NAN;
    size_t calls = 4 + BYTES_PER_ROUND / (race->harness.bytes + BYTES_PER_CALL_OVERHEAD);
    const char *script = arena_format(arena,
                                      "import sys, timeit; print(min(timeit.repeat(sys.argv[1], "
                                      "sys.argv[2], number=%zu, repeat=5)))",
                                      calls);
    const char *output = bench_run(race->bench, "env", libraries->python, "-c", script, statement,
                                   numpy_setup(arena, &race->harness), NULL);
    return output ? strtod(output, NULL) / (double)calls : NAN;
}
