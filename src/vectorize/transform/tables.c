/* A small table that a loop looks up is copied to a local one, which can be read whole and so be
 * held in registers.
 *
 * Of a table behind a pointer, only the pages that the loop reads are sure to be there. If all the
 * entries that the index could name lie in one page, that is the page of the first look-up. If not,
 * a loop ahead copies just the entries that are read. Either way the same code follows, so the bits
 * of a sum do not depend on where the table lies. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "vectorize/lanes/table.h"
#include "vectorize/lanes/widen.h"

enum { LARGEST_TABLE = 512 /* bytes */, MOST_TABLES = 4, MOST_ACCESSES = 256 };

typedef struct {
    const Access *first; /* of the loads that share it */
    Table table;
    IrType type;
    bool is_surely_read; /* in the first iteration */
} Copied;

static bool is_of(const Copied *copied, const Access *access, Table *own)
{
    *own = access->writes ? (Table){0} : table_of(access->address, access->instruction->type);
    return own->entries == copied->table.entries && own->base == copied->table.base &&
           own->offset == copied->table.offset && access->instruction->type == copied->type;
}

/* Whether a loop with no stores and no recurrences would give the same value. */
static bool can_precompute(Transform *t, const Recurrences *recurrences, IrValue *value)
{
    Map seen = {0};
    IrValues work = {0};
    VEC_PUSH(t->survey->arena, &work, value);
    while (work.count) {
        value = VEC_POP(&work);
        void **slot = map_slot(t->survey->arena, &seen, &value->id, sizeof value->id);
        if (*slot || loop_is_invariant(t->loop, value))
            continue;
        *slot = value;
        if (value->op == IR_PHI && recurrence_of(recurrences, value))
            return false;
        VEC_FOR (store, &t->nest->accesses)
            if (store->writes && is_load(value) &&
                !dependence_may_overtake(t->nest, nest_access(t->nest, value), store,
                                         ALL_ITERATIONS, &t->predicates))
                return false;
        for (uint32_t i = 0; value->op != IR_PHI && i < value->operand_count; i++)
            VEC_PUSH(t->survey->arena, &work, value->operands[i]);
    }
    return true;
}

/* All that the table may be, as one load. */
static bool is_never_written(Transform *t, const Copied *copied)
{
    IrBuilder b = ir_builder_before(t->loop->preheader->last);
    Access whole = *copied->first;
    whole.pointer = ir_offset(&b, copied->table.base, copied->table.offset);
    whole.address = address_of(t->nest->addresses, whole.pointer);
    whole.bytes = copied->table.entries * ir_size(copied->type);
    VEC_FOR (store, &t->nest->accesses)
        if (store->writes && !dependence_is_apart(t->nest, &whole, store, NULL, &t->predicates))
            return false;
    return true;
}

static bool can_copy(Transform *t, Copied *copied)
{
    const Table *table = &copied->table;
    Step step;
    if (!table->entries || table->entries * ir_size(copied->type) > LARGEST_TABLE ||
        !loop_is_invariant(t->loop, table->base) || table_is_ready(table, copied->type) ||
        induction_step(t->root->inductions, copied->first->pointer, &step))
        return false;
    const Recurrences *recurrences = transform_recurrences(t, t->root);
    VEC_FOR (access, &t->nest->accesses) {
        Table own;
        IrValue *load = access->instruction;
        if (table->is_whole || !is_of(copied, access, &own))
            continue;
        copied->is_surely_read |= load->op == IR_LOAD;
        for (uint32_t i = 0; i < load->operand_count; i++)
            if (t->loop->blocks.count > 1 || !can_precompute(t, recurrences, load->operands[i]))
                return false;
    }
    return (table->is_whole || (copied->is_surely_read && transform_count(t, t->root))) &&
           is_never_written(t, copied);
}

/* By whole registers, as a wider load would have to wait for narrower stores. */
static void copy_bytes(IrBuilder *b, IrValue *to, IrValue *from, unsigned bytes)
{
    IrType type = ir_vector(IR_I8, bytes < MAX_LANES ? bytes : MAX_LANES);
    for (unsigned at = 0; at < bytes; at += ir_size(type))
        ir_store(b, ir_offset(b, to, at), ir_load(b, type, ir_offset(b, from, at)));
}

/* Copies the entries that the loop will read, one by one. */
static void copy_what_is_read(Transform *t, const Copied *copied, IrValue *slot, IrValue *start)
{
    IrBuilder *b = &t->b;
    Join again = join_new(b, 1);
    IrValue *done = *join_fall(b, &again, (IrValue *[]){flow_number(b, 0)});
    Frame frame = frame_at(&t->checks.origin, b, done, 0);
    VEC_FOR (access, &t->nest->accesses) {
        Table own;
        if (!is_of(copied, access, &own))
            continue;
        IrValue *load = access->instruction, *entry = frame_value(&frame, load);
        IrValue *at = ir_cast(b, IR_PTRTOINT, IR_I64, frame_value(&frame, access->pointer));
        IrValue *to = ir_binary(b, IR_PTRADD, slot, ir_binary(b, IR_SUB, at, start));
        vector_store(b, to, entry,
                     load->op == IR_LOAD ? NULL : frame_value(&frame, load->operands[1]));
    }
    done = flow_add(b, done, 1);
    flow_repeat_if(b, flow_less(b, done, t->checks.counts[0]), &again, &done);
}

static void copy_table(Transform *t, const Copied *copied, IrValue *slot)
{
    IrBuilder *b = &t->b;
    unsigned bytes = copied->table.entries * ir_size(copied->type);
    IrValue *from = ir_offset(b, copied->table.base, copied->table.offset);
    if (copied->table.is_whole) {
        if (bytes == slot->slot.size)
            copy_bytes(b, slot, from, bytes);
        else
            ir_emit(b, IR_MEMMOVE, IR_VOID, 3, (IrValue *[]){slot, from, flow_number(b, bytes)});
        return;
    }
    Join done = join_new(b, 0), across = join_new(b, 0);
    IrValue *start = ir_cast(b, IR_PTRTOINT, IR_I64, from);
    IrValue *crosses = flow_less(b, flow_number(b, PAGE_BYTES - (int64_t)slot->slot.size),
                                 ir_binary_const(b, IR_AND, start, PAGE_BYTES - 1));
    join_jump_if(b, crosses, true, &across, NULL);
    copy_bytes(b, slot, from, (unsigned)slot->slot.size);
    join_jump(b, &done, NULL);
    uint32_t first_cold = b->function->block_count;
    across.block->cold = true;
    join_enter(b, &across);
    copy_what_is_read(t, copied, slot, start);
    IR_FOR_BLOCKS (block, b->function)
        block->cold |= block->id >= first_cold;
    join_fall(b, &done, NULL);
}

static void redirect(const Transform *t, const Copied *copied, IrValue *slot)
{
    VEC_FOR (access, &t->nest->accesses) {
        Table own;
        if (!is_of(copied, access, &own))
            continue;
        IrBuilder b = ir_builder_before(access->instruction);
        AddressOrigin origin = {.base = slot, .term_count = 1, .terms = own.index};
        access->instruction->operands[0] =
            edit_emit_address(&b, (Address){&origin, -own.lowest * ir_size(copied->type)});
    }
}

bool transform_copy_tables(Transform *t)
{
    Copied tables[MOST_TABLES];
    IrValue *slots[MOST_TABLES];
    unsigned count = 0;
    if (t->nest->opaque || t->nest->accesses.count > MOST_ACCESSES)
        return false;
    VEC_FOR (access, &t->nest->accesses) {
        Copied copied = {.type = accessed_type(access->instruction), .first = access};
        bool is_new = !access->writes && count < MOST_TABLES;
        for (unsigned i = 0; i < count; i++)
            is_new &= !is_of(&tables[i], access, &copied.table);
        uint32_t known = t->predicates.count;
        copied.table = table_of(access->address, copied.type);
        if (is_new && can_copy(t, &copied))
            tables[count++] = copied;
        else
            t->predicates.count = known;
    }
    if (!count || !transform_version(t))
        return false;
    for (unsigned i = 0; i < count; i++) {
        unsigned entries = table_padded_entries(&tables[i].table, tables[i].type);
        slots[i] = ir_alloca(&t->b, (uint64_t)entries * ir_size(tables[i].type), LANE_BLOCK);
        copy_table(t, &tables[i], slots[i]);
    }
    for (unsigned i = 0; i < count; i++)
        redirect(t, &tables[i], slots[i]);
    transform_finish(t);
    return true;
}
