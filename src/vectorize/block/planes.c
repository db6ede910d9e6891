/* A block of pixels has a pitch that is known only at run time, so each of its rows has an origin
 * of its own, and a check for each pair of rows would be too many. Instead, the dependence test is
 * asked about accesses that cover them:
 *
 *     rows of two arrays    all that lies from the first row of each to its last
 *     rows of one array     the two nearest, with all the columns that any row has
 *
 * If the nearest two are apart, so are any that lie a multiple of that distance from each other. */
#include "vectorize/block/planes.h"

#include "ir/build.h"

enum { MOST_PLANES = 8, MOST_ROWS = 64, FARTHEST_ROW = 1 << 20, FARTHEST_COLUMN = 1 << 20 };

typedef struct {
    const Access *first; /* of those in it */
    int64_t place;       /* from the plane's first, in multiples of its pitch */
} Row;

typedef struct {
    IrValue *pitch; /* NULL while it has one row */
    Row rows[MOST_ROWS];
    unsigned count;
    int64_t first_byte, end_byte; /* from the origin of any row */

    Reach reach;
    Access whole, nearest[2]; /* the latter only if their distance divides all the others */
} Plane;

struct Planes {
    const Nest *nest;
    const Access *accesses;
    Plane **homes; /* by access; NULL for one that stands alone */
};

static bool join_plane(Plane *plane, const Access *access)
{
    Address address = access->address;
    AddressTerm step = {0};
    unsigned row = 0;
    while (row < plane->count && plane->rows[row].first->address.origin != address.origin)
        row++;
    if (row == plane->count && row > 0 &&
        (row == MOST_ROWS ||
         !address_differs_by_term(plane->rows->first->address.origin, address.origin, &step) ||
         (plane->pitch && step.value != plane->pitch) ||
         !(step.is_signed || step.value->type == IR_I64) || step.scale > FARTHEST_ROW ||
         step.scale < -FARTHEST_ROW))
        return false;
    int64_t end = address.offset + access->bytes;
    if (!plane->count || address.offset < plane->first_byte)
        plane->first_byte = address.offset;
    if (!plane->count || end > plane->end_byte)
        plane->end_byte = end;
    plane->pitch = step.value ? step.value : plane->pitch;
    if (row == plane->count)
        plane->rows[plane->count++] = (Row){access, step.scale};
    return true;
}

/* All the plane's columns in one row. Its pointer stands in no block, and only names an address. */
static Access whole_row(IrFunction *function, const Plane *plane, const Row *row)
{
    Access access = *row->first;
    int64_t back = plane->first_byte - access.address.offset;
    access.pointer = ir_new_value(function, IR_PTRADD, IR_PTR, 2);
    access.pointer->operands[0] = row->first->pointer;
    access.pointer->operands[1] = ir_const(function, IR_I64, (IrBits)back);
    access.address.offset = plane->first_byte;
    access.bytes = plane->end_byte - plane->first_byte;
    return access;
}

static void cover_plane(IrFunction *function, Plane *plane)
{
    const Row *rows = plane->rows, *low = NULL, *high = NULL;
    plane->reach.slack = (Step){plane->pitch != NULL, plane->pitch};
    for (const Row *row = rows; row < rows + plane->count; row++) {
        plane->reach.least = row->place < plane->reach.least ? row->place : plane->reach.least;
        plane->reach.most = row->place > plane->reach.most ? row->place : plane->reach.most;
        for (const Row *other = rows; other < rows + plane->count; other++)
            if (other->place > row->place &&
                (!low || other->place - row->place < high->place - low->place))
                low = row, high = other;
    }
    plane->whole = whole_row(function, plane, rows);
    plane->whole.reach = &plane->reach;
    for (const Row *row = rows; low && row < rows + plane->count; row++)
        if (row->place % (high->place - low->place))
            return;
    for (unsigned i = 0; low && i < COUNT_OF(plane->nearest); i++)
        plane->nearest[i] = whole_row(function, plane, i ? high : low);
}

Planes *planes_find(const Nest *nest, IrFunction *function, const Access *accesses, uint32_t count)
{
    Planes *planes = ARENA_NEW(nest->arena, Planes);
    *planes = (Planes){nest, accesses, ARENA_ARRAY(nest->arena, Plane *, count)};
    VEC(Plane *) all = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Access *access = &accesses[i];
        /* The address of an access that is not made may be anywhere. */
        if (access->instruction->op == IR_LOAD_IF || access->address.offset > FARTHEST_COLUMN ||
            access->address.offset < -FARTHEST_COLUMN)
            continue;
        for (uint32_t k = 0; !planes->homes[i] && k < MOST_PLANES; k++) {
            if (k == all.count)
                VEC_PUSH(nest->arena, &all, ARENA_NEW(nest->arena, Plane));
            planes->homes[i] = join_plane(all.items[k], access) ? all.items[k] : NULL;
        }
    }
    VEC_FOR (plane, &all)
        cover_plane(function, *plane);
    return planes;
}

bool planes_may_swap(const Planes *planes, uint32_t one, uint32_t other, Predicates *predicates)
{
    const Access *x = &planes->accesses[one], *y = &planes->accesses[other];
    const Plane *from = planes->homes[one], *to = planes->homes[other];
    Access covers[2] = {*x, *y};
    if (from && to && x->address.origin->base != y->address.origin->base) {
        covers[0] = from->whole;
        covers[1] = to->whole;
    } else if (from && from == to && from->nearest->pointer &&
               x->address.origin != y->address.origin) {
        covers[0] = from->nearest[0];
        covers[1] = from->nearest[1];
    }
    covers[0].writes = x->writes;
    covers[1].writes = y->writes;
    return dependence_may_swap(planes->nest, covers, covers + 1, predicates);
}
