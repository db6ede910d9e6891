/* How well the cost model chooses: its plan's time over that of the best one that can be forced. */
#include "race.h"
#include "target/target.h"

#include <math.h>

enum { NARROWEST = 128 };

static const unsigned accumulator_counts[] = {1, 2, 4, 8, 16};

typedef struct {
    Race race;
    fj_engine *engine;
    VEC(fj_module *) modules; /* the first has the chosen plan */
    bool all_right;
} Contest;

static fj_module *compile(Contest *c, Bench *bench, const Kernel *kernel, const char *plan)
{
    Arena *arena = bench->arena;
    return bench_compile(arena, c->engine, kernel,
                         arena_format(arena, "--target=%s %s", bench->target, plan));
}

/* Timing one plan twice would only add noise, and the best of the noise would count as regret. */
static bool is_known(const Contest *c, const fj_module *module)
{
    VEC_FOR (known, &c->modules)
        if (strcmp(fj_module_explain(*known), fj_module_explain(module)) == 0)
            return true;
    return false;
}

static void force(Contest *c, const char *plan)
{
    Race *race = &c->race;
    fj_module *module = compile(c, race->bench, race->kernel, plan);
    if (is_known(c, module)) {
        fj_module_free(module);
        return;
    }
    VEC_PUSH(race->bench->arena, &c->modules, module);
    Code code = fj_module_function(module, race->kernel->name);
    if (race_is_right(race, code)) {
        race_enter(race, plan, code);
        return;
    }
    printf("%-22s WRONG ANSWER with %s\n", race->kernel->name, plan);
    c->all_right = false;
}

static void force_all(Contest *c, unsigned widest)
{
    Arena *arena = c->race.bench->arena;
    force(c, "--scalar");
    for (unsigned width = NARROWEST; width <= widest; width *= 2)
        for (unsigned i = 0; i < COUNT_OF(accumulator_counts); i++)
            force(c, arena_format(arena, "--width=%u --accumulators=%u", width,
                                  accumulator_counts[i]));
}

/* One plan has to serve every size, so a plan's time is its geometric mean over them. */
static double report_regret(Race *race)
{
    Arena *arena = race->bench->arena;
    Samples *times = ARENA_ARRAY(arena, Samples, race->entrants.count);
    VEC_FOR (n, &race->kernel->sizes) {
        race_time(race, *n);
        for (uint32_t i = 0; i < race->entrants.count; i++)
            VEC_PUSH(arena, &times[i], race->entrants.items[i].seconds);
    }
    uint32_t best = FOLDJIT;
    for (uint32_t i = FIRST_RIVAL; i < race->entrants.count; i++)
        best = bench_geomean(&times[i]) < bench_geomean(&times[best]) ? i : best;
    double regret = bench_geomean(&times[FOLDJIT]) / bench_geomean(&times[best]);
    printf("%-22s %6.2f  %-30s", race->kernel->name, regret,
           best == FOLDJIT ? "the chosen one" : race->entrants.items[best].name);
    for (uint32_t i = 0; i < times->count && times->count > 1; i++)
        printf(" %5.2f", times[FOLDJIT].items[i] / times[best].items[i]);
    putchar('\n');
    return regret;
}

bool regret_report(Bench *bench)
{
    Arena *arena = bench->arena;
    unsigned widest = target_select(arena, bench->target)->vector_bits;
    Contest c = {.engine = fj_engine_new(&(fj_config){.no_cache = true}), .all_right = true};
    Samples regrets = {0};
    double worst = 1;
    printf("%-22s %6s  %-30s  %s\n", "kernel", "regret", "best plan", "at each size");
    VEC_FOR (kernel, &bench->kernels) {
        bench_progress(bench, "regret", kernel);
        c.modules.count = 0;
        VEC_PUSH(arena, &c.modules, compile(&c, bench, kernel, ""));
        c.race = race_begin(bench, kernel, c.modules.items[0]);
        force_all(&c, widest);
        double regret = report_regret(&c.race);
        VEC_PUSH(arena, &regrets, regret);
        bench_record(bench, "regret",
                     json_pack("{ss sf}", "kernel", kernel->name, "regret", regret));
        worst = fmax(worst, regret);
        race_end(&c.race);
        VEC_FOR (module, &c.modules)
            fj_module_free(*module);
    }
    fj_engine_free(c.engine);
    printf("\nregret on %s: %.3f in the geometric mean, %.2f at worst\n", bench->target,
           bench_geomean(&regrets), worst);
    return c.all_right;
}
