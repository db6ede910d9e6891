/* The tables of every architecture are sound, whichever this machine is. */
#include "target/instruction.h"

#include <criterion/criterion.h>
#include <string.h>

static const Instruction *row_named(const InstructionSet *set, const char *name)
{
    for (unsigned i = 0; i < set->row_count; i++)
        if (strcmp(set->rows[i].name, name) == 0)
            return &set->rows[i];
    return NULL;
}

static void check_rows(const InstructionSet *set, const CostTable *costs)
{
    for (const Instruction *row = set->rows; row < set->rows + set->row_count; row++) {
        const Instruction *first = row_named(set, row->name);
        cr_expect(costs->classes[row->cost].cycles > 0, "%s has no cost", row->name);
        cr_expect_null(strchr(row->name, '.'), "%s would be read as masked", row->name);
        cr_expect(((first->flags ^ row->flags) & ~(unsigned)ROW_TO_MASK) == 0 &&
                      (!row->text || strcmp(first->text, row->text) == 0),
                  "the rows named %s differ", row->name);
    }
}

Test(tables, price_every_row_and_give_one_name_one_meaning)
{
    check_rows(&x86_instructions, &general_costs);
    check_rows(&x86_instructions, &zen5_costs);
    check_rows(&aarch64_instructions, &neon_costs);
}

Test(tables, of_each_known_processor_price_every_row)
{
    unsigned families = 0;
    for (Vendor vendor = VENDOR_AMD; vendor <= VENDOR_ARM; vendor++) {
        const CostTable *last = NULL;
        for (unsigned number = 0; number <= UINT16_MAX; number++) {
            const CostTable *costs = costs_of_processor((Processor){vendor, number});
            if (!costs || costs == last)
                continue;
            check_rows(vendor == VENDOR_ARM ? &aarch64_instructions : &x86_instructions, costs);
            for (CostClass each = CLASS_TRANSFER; each < CLASS_COUNT; each++)
                cr_expect_gt(costs->classes[each].cycles, 0);
            cr_expect(costs->loops.chains && costs->packs.margin > 0 && costs->variants.patience);
            last = costs;
            families++;
        }
    }
    cr_expect_geq(families, 10);
}

Test(tables, tell_families_apart)
{
    const CostTable *milan = costs_of_processor(processor_of_cpuid(VENDOR_AMD, 0x00a00f11));
    const CostTable *vermeer = costs_of_processor(processor_of_cpuid(VENDOR_AMD, 0x00a20f10));
    const CostTable *genoa = costs_of_processor(processor_of_cpuid(VENDOR_AMD, 0x00a10f11));
    cr_expect(milan && genoa && milan == vermeer && milan != genoa);
    cr_expect_eq(costs_of_processor(processor_of_cpuid(VENDOR_AMD, 0x00b00f21)), &zen5_costs);
    cr_expect_eq(processor_of_cpuid(VENDOR_INTEL, 0x000806f8).number, 0x068f);
    cr_expect_null(costs_of_processor((Processor){VENDOR_OTHER, 0x068f}));
}

Test(tables, fuse_only_rows_that_exist)
{
    const InstructionSet *set = &aarch64_instructions;
    for (const Fusion *fusion = set->fusions; fusion < set->fusions + set->fusion_count; fusion++) {
        const char *names[] = {fusion->result, fusion->outer, fusion->inner[0], fusion->inner[1]};
        for (unsigned i = 0; i < COUNT_OF(names); i++)
            cr_expect(!names[i] || row_named(set, names[i]), "there is no row %s", names[i]);
    }
}
