/* Two accesses meet where the difference of their addresses is less than their sizes. That
 * difference is its value in the first iteration plus a sum of strides:
 *
 *     y[c] and y[c - 8], 16 iterations in flight:    32 - 4 d, for d from 1 to 15
 *
 * Where all of this is constant, the equation is solved. Otherwise the bounds of the sum are
 * checked at run time, which is Banerjee's test. */
#include "analysis/dependence.h"

enum {
    SOLVER_BUDGET = 2000,
    MOST_UNKNOWNS = 16,
    USEFUL_COUNT = 16 /* a check that fails for loops this short is not worth making */
};

/* More iterations than any loop has, and a greater step than any array has room for. */
static const int64_t ENDLESS = (int64_t)1 << 62, LONGEST_STEP = (int64_t)1 << 40;

static bool is_out_of_reach(Addresses *addresses, const IrValue *object, const IrValue *from)
{
    if (object->op == IR_GLOBAL)
        return from->op == IR_GLOBAL;
    if (from->op == IR_PARAM || from->op == IR_GLOBAL || from->op == IR_ALLOCA)
        return address_is_local(addresses, object);
    return address_is_private(addresses, object);
}

static bool in_distinct_objects(Addresses *addresses, Address a, Address b)
{
    const IrValue *x = address_object(addresses, a), *y = address_object(addresses, b);
    return x && y && x != y &&
           (is_out_of_reach(addresses, x, y) || is_out_of_reach(addresses, y, x));
}

static bool is_constant(Addresses *addresses, Address address)
{
    const IrValue *object = address_object(addresses, address);
    return object && object->op == IR_GLOBAL && object->global->constant;
}

bool dependence_may_overlap(Addresses *addresses, Address a, uint64_t a_size, Address b,
                            uint64_t b_size)
{
    if (a.origin != b.origin)
        return !in_distinct_objects(addresses, a, b);
    uint64_t distance = (uint64_t)b.offset - (uint64_t)a.offset;
    return (int64_t)distance >= 0 ? distance < a_size : -distance < b_size;
}

static Predicate no_overlap(const Access *a, const Access *b)
{
    return (Predicate){PREDICATE_NO_OVERLAP, a->pointer, b->pointer, .lo = 1 - b->bytes,
                       .hi = a->bytes - 1};
}

bool dependence_may_swap(const Nest *nest, const Access *a, const Access *b, Predicates *predicates)
{
    if (is_constant(nest->addresses, (a->writes ? b : a)->address) ||
        !dependence_may_overlap(nest->addresses, a->address, (uint64_t)a->bytes, b->address,
                                (uint64_t)b->bytes))
        return true;
    Predicate apart = no_overlap(a, b);
    for (int sign = -1; sign <= 1; sign += 2) {
        const Reach *reach = (sign < 0 ? a : b)->reach;
        if (reach && reach->slack.factor)
            VEC_PUSH(nest->arena, &apart.strides,
                     (Stride){NULL,
                              {sign * reach->slack.scale, reach->slack.factor},
                              reach->least,
                              reach->most,
                              0});
    }
    return a->address.origin != b->address.origin && predicates_add(predicates, nest, apart);
}

/* A call or a machine instruction may touch whatever is not private. */
static bool is_opaque(const IrValue *access)
{
    return access->op == IR_CALL || access->op == IR_MACHINE;
}

static bool may_touch(Addresses *addresses, IrValue *access, uint32_t index, Address address,
                      uint64_t size)
{
    if (is_opaque(access))
        return !address_is_private(addresses, address_object(addresses, address));
    return dependence_may_overlap(addresses, address_of(addresses, access->operands[index]),
                                  address_access_size(access), address, size);
}

bool dependence_may_write(Addresses *addresses, IrValue *writer, Address address, uint64_t size)
{
    return ir_traits(writer) & IR_WRITES && !is_constant(addresses, address) &&
           may_touch(addresses, writer, 0, address, size);
}

bool dependence_may_read(Addresses *addresses, IrValue *reader, Address address, uint64_t size)
{
    return ir_traits(reader) & IR_READS &&
           may_touch(addresses, reader, reader->op == IR_MEMMOVE, address, size);
}

bool dependence_may_ever_write(Addresses *addresses, IrValue *writer, Address address)
{
    if (is_opaque(writer) || !(ir_traits(writer) & IR_WRITES))
        return dependence_may_write(addresses, writer, address, ADDRESS_ANY_SIZE);
    return !is_constant(addresses, address) &&
           !in_distinct_objects(addresses, address_of(addresses, writer->operands[0]), address);
}

/* Linear equations */

/* `scale` times any number from 0 to `most`. */
typedef struct {
    IrSigned scale, most;
} Unknown;

/* Whether the unknowns can add up to a number from `lo` to `hi`. They go by falling scale. */
typedef struct {
    Unknown unknowns[MOST_UNKNOWNS];
    unsigned count;
    IrSigned lo, hi;
} Equation;

/* Tries each value of the first unknown that the others can make up for. Out of budget, it says
 * that there is a solution. */
static bool has_solution(const Unknown *unknowns, unsigned count, IrSigned lo, IrSigned hi,
                         unsigned *budget)
{
    IrSigned rest = 0, divisor = 0;
    for (unsigned i = 0; i < count; i++) {
        rest += i ? unknowns[i].scale * unknowns[i].most : 0;
        divisor = ir_common_divisor(unknowns[i].scale, divisor);
    }
    if (hi < 0 || count == 0)
        return lo <= 0 && hi >= 0;
    if (hi - hi % divisor < lo)
        return false;
    IrSigned scale = unknowns->scale, first = lo > rest ? (lo - rest + scale - 1) / scale : 0;
    for (IrSigned x = first; x <= unknowns->most && x * scale <= hi; x++) {
        if (*budget == 0)
            return true;
        --*budget;
        if (has_solution(unknowns + 1, count - 1, lo - x * scale, hi - x * scale, budget))
            return true;
    }
    return false;
}

static int64_t within_count(const Level *level, int64_t iterations, int64_t unknown_count)
{
    int64_t last = (level->count ? level->count : unknown_count) - 1;
    return iterations > last ? last : iterations < -last ? -last : iterations;
}

/* Takes `unknown_count` for each count that is not constant. */
static Equation equation_of(const Predicate *apart, IrSigned difference, int64_t unknown_count)
{
    Equation equation = {.lo = apart->lo - difference, .hi = apart->hi - difference};
    VEC_FOR (stride, &apart->strides) {
        IrSigned scale = stride->step.scale;
        IrSigned least = within_count(stride->level, stride->least, unknown_count);
        IrSigned most = within_count(stride->level, stride->most, unknown_count);
        equation.lo -= scale * (scale > 0 ? least : most);
        equation.hi -= scale * (scale > 0 ? least : most);
        Unknown own = {scale > 0 ? scale : -scale, most - least};
        unsigned at = equation.count++;
        for (; at > 0 && equation.unknowns[at - 1].scale < own.scale; at--)
            equation.unknowns[at] = equation.unknowns[at - 1];
        equation.unknowns[at] = own;
    }
    return equation;
}

static bool is_within_bounds(const Equation *equation)
{
    IrSigned most = 0;
    for (unsigned i = 0; i < equation->count; i++)
        most += equation->unknowns[i].scale * equation->unknowns[i].most;
    return equation->hi >= 0 && equation->lo <= most;
}

/* Nests */

/* The address in the first iteration, in terms of invariants; its origin is NULL if that is no sum.
 */
static Address first_address(const Nest *nest, Address address)
{
    for (uint32_t i = 0; address.origin && i <= address.origin->term_count; i++) {
        const IrValue *part = i ? address.origin->terms[i - 1].value : address.origin->base;
        const Level *level = nest_level(nest, part->block);
        if (level && (part->op != IR_PHI || part->block != level->loop->header))
            return (Address){0};
        if (level)
            return first_address(nest, address_with(nest->addresses, address, part,
                                                    ir_phi_value(part, level->loop->preheader)));
    }
    return address;
}

/* From `a` to `b` in the first iteration; false if that is not constant. */
static bool find_difference(const Nest *nest, Address a, Address b, IrSigned *difference)
{
    if (a.origin != b.origin) {
        a = first_address(nest, a);
        b = first_address(nest, b);
    }
    *difference = (int64_t)((uint64_t)b.offset - (uint64_t)a.offset);
    return a.origin && a.origin == b.origin;
}

static void add_stride(const Nest *nest, Predicate *apart, const Level *level, Step step, int side,
                       Distance times)
{
    step.scale = side < 0 ? (int64_t) - (uint64_t)step.scale : step.scale;
    if (!step_is_zero(step) && (times.least || times.most))
        VEC_PUSH(nest->arena, &apart->strides,
                 (Stride){level, step, times.least, times.most, side});
    apart->may_overflow |= level->may_break;
}

static const Step *steps_of(const Nest *nest, const Access *access)
{
    return access->reach ? &access->reach->step : nest_steps(nest, access->level, access->pointer);
}

static bool lags(const Access *access)
{
    return access->reach && !step_is_zero(access->reach->step);
}

/* Returns whether there is none. An equation's unknowns are whole iterations, and slack is not. */
static bool add_slack(const Nest *nest, Predicate *apart, const Access *access, int sign)
{
    const Reach *reach = access->reach;
    if (reach)
        add_stride(nest, apart, access->level, reach->slack, sign,
                   (Distance){reach->least, reach->most});
    return !reach || step_is_zero(reach->slack);
}

static bool in_one_object(const Nest *nest, const Access *a, const Access *b)
{
    return address_object(nest->addresses, a->address) ==
           address_object(nest->addresses, b->address);
}

/* Whether the access is in a triangle, whose rows are the iterations of `rows`. */
static bool is_in_triangle(const Nest *nest, const Access *access, const Level *rows)
{
    for (const Level *level = access->level; level != rows; level = level->outer)
        if (nest_slant(nest, level).with == rows)
            return true;
    return false;
}

/* In a loop in which both have one step, only the distance counts. Otherwise each may be in any
 * iteration. So it is in the rows of a triangle, where a distance would reach past its array. */
static bool find_strides(const Nest *nest, const Access *a, const Access *b,
                         const Distance *distances, unsigned count, Predicate *apart)
{
    const Distance any = {-ALL_ITERATIONS, ALL_ITERATIONS}, each = {0, ALL_ITERATIONS};
    const Step *from = steps_of(nest, a), *to = from ? steps_of(nest, b) : NULL;
    for (unsigned depth = 0; to && (depth <= a->level->depth || depth <= b->level->depth);
         depth++) {
        const Level *x = depth <= a->level->depth ? nest_level_at(a->level, depth) : NULL;
        const Level *y = depth <= b->level->depth ? nest_level_at(b->level, depth) : NULL;
        if (x && x == y && step_equals(from[depth], to[depth]) &&
            (in_one_object(nest, a, b) ||
             !(is_in_triangle(nest, a, x) || is_in_triangle(nest, b, x)))) {
            Distance distance = depth < count ? distances[depth] : any;
            distance.least = lags(b) ? any.least : distance.least;
            distance.most = lags(a) ? any.most : distance.most;
            add_stride(nest, apart, x, to[depth], 0, distance);
            continue;
        }
        if (x)
            add_stride(nest, apart, x, from[depth], -1, each);
        if (y)
            add_stride(nest, apart, y, to[depth], 1, each);
    }
    return to != NULL;
}

/* An access that runs in every iteration cannot move further than memory goes. */
static bool is_certain(const Nest *nest, const Access *access)
{
    const Loop *root = nest_root(nest)->loop;
    return !access->reach && access->instruction->op != IR_LOAD_IF &&
           access->instruction->op != IR_STORE_IF &&
           ir_dominates(&root->forest->dominators, access->instruction->block, root->latch);
}

static bool is_empty(const Level *level, const Distance *distances, unsigned count)
{
    for (unsigned depth = 0; depth < count; depth++) {
        const Level *own = nest_level_at(level, depth);
        Distance distance = distances[depth];
        if (distance.least > distance.most ||
            (own->count && (distance.least >= own->count || -distance.most >= own->count)))
            return true;
    }
    return false;
}

bool dependence_is_ruled_out(const Nest *nest, const Access *a, const Access *b,
                             const Distance *distances, unsigned count, Predicates *predicates)
{
    if ((!a->writes && !b->writes) ||
        in_distinct_objects(nest->addresses, a->address, b->address) ||
        is_constant(nest->addresses, (a->writes ? b : a)->address) ||
        is_empty(a->level, distances, count))
        return true;
    Predicate apart = no_overlap(a, b);
    apart.may_overflow = !is_certain(nest, a) || !is_certain(nest, b);
    if (!find_strides(nest, a, b, distances, count, &apart))
        return false;
    IrSigned difference = 0;
    bool counts = add_slack(nest, &apart, a, -1);
    counts &= add_slack(nest, &apart, b, 1);
    bool is_solvable = counts && find_difference(nest, a->address, b->address, &difference) &&
                       apart.strides.count <= MOST_UNKNOWNS;
    VEC_FOR (stride, &apart.strides) {
        if (stride->step.scale > LONGEST_STEP || stride->step.scale < -LONGEST_STEP)
            return false;
        is_solvable &= !stride->step.factor;
    }
    if (is_solvable) {
        Equation longest = equation_of(&apart, difference, ENDLESS);
        if (!has_solution(longest.unknowns, longest.count, longest.lo, longest.hi,
                          &(unsigned){SOLVER_BUDGET}))
            return true;
        Equation shortest = equation_of(&apart, difference, USEFUL_COUNT);
        if (is_within_bounds(&shortest))
            return false;
    }
    /* The bounds of two triangles in one array overlap, even if the triangles do not. */
    VEC_FOR (stride, &apart.strides)
        if (stride->side && in_one_object(nest, a, b) && nest_slant(nest, stride->level).with)
            return false;
    return predicates_add(predicates, nest, apart);
}

bool dependence_may_overtake(const Nest *nest, const Access *mover, const Access *passed,
                             int64_t in_flight, Predicates *predicates)
{
    bool share_inner_loop =
        mover->level->depth && nest_level_at(mover->level, 1) == nest_level_at(passed->level, 1);
    bool may_follow = share_inner_loop || passed->position < mover->position;
    Distance later = {!may_follow, in_flight == ALL_ITERATIONS ? in_flight : in_flight - 1};
    return dependence_is_ruled_out(nest, passed, mover, &later, 1, predicates);
}

bool dependence_is_apart(const Nest *nest, const Access *a, const Access *b, const Level *level,
                         Predicates *predicates)
{
    unsigned count = level ? level->depth + 1 : 0;
    /* In one order, so that their checks can be merged. */
    bool swap = a->address.origin->id > b->address.origin->id;
    return dependence_is_ruled_out(nest, swap ? b : a, swap ? a : b,
                                   ARENA_ARRAY(nest->arena, Distance, count), count, predicates);
}

/* Whether both are within the outermost `count` loops, and have the same steps in them. */
static bool move_together(const Nest *nest, const Access *a, const Access *b, unsigned count)
{
    if (a->level->depth + 1 < count || b->level->depth + 1 < count)
        return false;
    const Step *x = nest_steps(nest, a->level, a->pointer);
    const Step *y = nest_steps(nest, b->level, b->pointer);
    for (unsigned depth = 0; x && y && depth < count; depth++)
        if (!step_equals(x[depth], y[depth]))
            return false;
    return x && y;
}

/* The order of two iterations changes if the first loop in which they differ goes forwards in the
 * old order, and backwards in the new. */
bool dependence_may_permute(const Nest *nest, const Access *a, const Access *b,
                            const unsigned *order, unsigned count, Predicates *predicates)
{
    if (!move_together(nest, a, b, count))
        return dependence_is_apart(nest, a, b, NULL, predicates);
    Distance *distances = ARENA_ARRAY(nest->arena, Distance, count);
    for (unsigned first = 0; first < count; first++)
        for (unsigned later = first + 1; later < count; later++) {
            unsigned backwards = order[first], forwards = order[later];
            if (forwards > backwards)
                continue;
            for (unsigned place = 0; place < count; place++)
                distances[order[place]] = place < first || order[place] < forwards
                                              ? (Distance){0, 0}
                                              : (Distance){-ALL_ITERATIONS, ALL_ITERATIONS};
            distances[forwards] = (Distance){1, ALL_ITERATIONS};
            distances[backwards] = (Distance){-ALL_ITERATIONS, -1};
            if (!dependence_is_ruled_out(nest, a, b, distances, count, predicates))
                return false;
        }
    return true;
}

bool dependence_is_parallel(const Nest *nest, const Access *a, const Access *b, unsigned count,
                            Predicates *predicates)
{
    if (!move_together(nest, a, b, count))
        return dependence_is_apart(nest, a, b, NULL, predicates);
    Distance *distances = ARENA_ARRAY(nest->arena, Distance, count);
    for (unsigned depth = 0; depth < count; depth++) {
        distances[depth] = (Distance){1, ALL_ITERATIONS};
        if (!dependence_is_ruled_out(nest, a, b, distances, depth + 1, predicates))
            return false;
        distances[depth] = (Distance){0, 0};
    }
    return true;
}
