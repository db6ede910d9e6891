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
    IrValue *base; /* a pointer that is no PTRADD */
    uint32_t term_count;
    const AddressTerm *terms; /* by rising value id */
} AddressOrigin;

typedef struct {
    const AddressOrigin *origin;
    int64_t offset;
} Address;

/* Answers are worked out on demand and remembered, for values made later too. */
typedef struct Addresses Addresses;

Addresses *address_analysis(Arena *arena, IrFunction *function);
Address address_of(Addresses *addresses, IrValue *pointer);

/* Whether the instruction `writer` may change any of `size` bytes at `address`. */
bool address_may_be_written(Addresses *addresses, IrValue *writer, Address address, uint64_t size);
/* Whether the instruction `reader` may read any of them. */
bool address_may_be_read(Addresses *addresses, IrValue *reader, Address address, uint64_t size);

/* Whether the bytes can be read at any time: within a slot, a global or a `[static N]`. */
bool address_is_readable(Addresses *addresses, Address address, uint64_t size);

#endif
