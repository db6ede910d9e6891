/* A table whose keys have a small range is spelled out, with a guarded update for each entry:
 *
 *     sum[x & 3] += y;        if ((x & 3) == 0) sum[0] += y; if ((x & 3) == 1) sum[1] += y; ...
 *
 * Scalar promotion then keeps those in registers, for a whole nest. Unlike few groups, that takes
 * no search for the keys, and so pays on short rows too. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "vectorize/lanes/widen.h"
#include "vectorize/loop/keyed.h"

enum { MOST_ENTRIES = 16, LARGEST_TOTAL = 20 };

static void spell_out(const Transform *t, const KeyedSum *sum)
{
    IrValue *load = sum->load->instruction, *store = sum->store->instruction;
    IrBuilder reads = ir_builder_before(load), writes = ir_builder_before(store);
    Frame here = frame_origin(&reads, t->root->inductions, NULL);
    for (unsigned i = 0; i < sum->place.part_count; i++)
        frame_set(&here, sum->place.parts[i].value, sum->place.parts[i].value);
    IrValue *key = keyed_key(&here, &sum->place);
    for (int64_t i = 0; i < sum->entries; i++) {
        IrValue *own = flow_number(&reads, (int64_t)sum->place.keys.lo + i);
        IrValue *at = keyed_address(&reads, &sum->place, own, sum->store->address.offset);
        IrValue *is_hit =
            mask_both(&reads, edit_access_guard(load), ir_compare(&reads, IR_EQ, key, own));
        IrValue *old = ir_emit(&reads, IR_LOAD_IF, load->type, 2, (IrValue *[]){at, is_hit});
        vector_store(&writes, at, ir_binary(&writes, IR_ADD, old, sum->term), is_hit);
    }
    ir_remove(store);
}

bool transform_spell_out_keys(Transform *t)
{
    VEC(KeyedSum) sums = {0};
    int64_t total = 0;
    VEC_FOR (access, &t->nest->accesses) {
        KeyedSum sum;
        if (!access->writes || !keyed_find_sum(t->nest, t->survey->uses, access, &sum))
            continue;
        if (sum.entries > MOST_ENTRIES || (total += sum.entries) > LARGEST_TOTAL)
            return false;
        VEC_PUSH(t->survey->arena, &sums, sum);
    }
    if (!sums.count || t->nest->opaque)
        return false;
    VEC_FOR (sum, &sums)
        spell_out(t, sum);
    return true;
}
