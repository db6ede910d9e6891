/* Addresses as a base pointer plus a linear offset, and what follows from them. */
#ifndef ANALYSIS_ADDRESS_H
#define ANALYSIS_ADDRESS_H

#include "ir/ir.h"

/* scale * value, with `value` first extended to 64 bits as `is_signed` says. */
typedef struct {
    IrValue *value;
    int64_t scale;
    bool is_signed;
} AddressTerm;

/* The part of an address that is not constant. Equal origins are the same pointer. */
typedef struct {
    uint32_t id;   /* from 0, in the order first seen */
    IrValue *base; /* no PTRADD, unless that has too many terms or is 2^60 bytes away */
    uint32_t term_count;
    const AddressTerm *terms; /* by rising value id */
} AddressOrigin;

/* The value of term `index`; after the last, the base. */
static inline IrValue *address_part(const AddressOrigin *origin, uint32_t index)
{
    return index < origin->term_count ? origin->terms[index].value : origin->base;
}

typedef struct {
    const AddressOrigin *origin;
    int64_t offset;
} Address;

/* Answers are worked out on demand and remembered, for values made later too. */
typedef struct Addresses Addresses;

Addresses *address_analysis(Arena *arena, IrFunction *function);
Address address_of(Addresses *addresses, IrValue *pointer);

/* What `address` would be if its base or term `old` were `value`. The origin is NULL if that would
 * have too many terms, or too great an offset. */
Address address_with(Addresses *addresses, Address address, const IrValue *old, IrValue *value);
/* Whether `to` is `from` plus one term, which is then `*step`, as two rows of an array are. */
bool address_differs_by_term(const AddressOrigin *from, const AddressOrigin *to, AddressTerm *step);
/* As for qsort: by origin, and then by offset. */
int address_compare(Address x, Address y);

/* The size of an access whose length is not constant. */
#define ADDRESS_ANY_SIZE UINT64_MAX

/* How many bytes a load, store, MEMMOVE or MEMSET covers. */
uint64_t address_access_size(const IrValue *access);

/* The slot, global, parameter or loaded pointer that `address` is derived from, through phis and
 * selects too. NULL if there may be several. */
IrValue *address_object(Addresses *addresses, Address address);
/* Whether, on entry, nothing else points into `object`. */
bool address_is_local(const Addresses *addresses, const IrValue *object);
/* Whether `object` is a slot or a `restrict` parameter that no pointer but its own can reach. */
bool address_is_private(Addresses *addresses, const IrValue *object);

/* Whether the bytes can be read at any time: within a slot, a global or a `[static N]`. */
bool address_is_readable(Addresses *addresses, Address address, uint64_t size);

#endif
