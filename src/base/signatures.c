/* The block holds the structs as they are, with offsets in place of pointers, and ends in a list of
 * where those lie. So a module needs one allocation, however many types it has. */
#include "base/signatures.h"

#include "base/align.h"
#include "base/map.h"
#include "base/vec.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Signatures signatures;
    size_t list, list_length;
} Header;

typedef struct Packer Packer;

/* Passes each pointer in one object to `follow`. The object's copy lies at offset `at`. */
typedef void Visit(Packer *packer, const void *object, size_t at);

typedef struct {
    const char *items;
    size_t count, size, at;
    Visit *visit;
} Piece;

typedef struct {
    size_t at, target;
} Pointer;

struct Packer {
    Arena *arena;
    size_t size;
    VEC(Piece) pieces;
    VEC(Pointer) pointers;
    Map offsets; /* of the pieces, by address */
};

/* The pointer at offset `at` leads to `count` objects of `size` bytes. */
static void follow(Packer *packer, size_t at, const void *items, size_t count, size_t size,
                   Visit *visit)
{
    if (!items)
        return;
    void **slot = map_slot(packer->arena, &packer->offsets, &items, sizeof items);
    if (!*slot) {
        packer->size = align_up(packer->size, size > 1 ? alignof(max_align_t) : 1);
        *slot = (void *)(uintptr_t)packer->size;
        VEC_PUSH(packer->arena, &packer->pieces, (Piece){items, count, size, packer->size, visit});
        packer->size += count * size;
    }
    VEC_PUSH(packer->arena, &packer->pointers, (Pointer){at, (uintptr_t)*slot});
}

#define PLACE(object, member)                                                                      \
    (at + (size_t)((const char *)&(object)->member - (const char *)(object)))
#define FOLLOW(object, member, count, visit)                                                       \
    follow(packer, PLACE(object, member), (object)->member, count, sizeof *(object)->member, visit)
#define FOLLOW_TEXT(object, member)                                                                \
    FOLLOW(object, member, (object)->member ? strlen((object)->member) + 1 : 0, NULL)

static Visit visit_type;

static void visit_length(Packer *packer, const void *object, size_t at)
{
    const fj_length *length = object;
    FOLLOW(length, left, 1, visit_length);
    FOLLOW(length, right, 1, visit_length);
    FOLLOW_TEXT(length, parameter);
}

static void visit_field(Packer *packer, const void *object, size_t at)
{
    const fj_field *field = object;
    FOLLOW_TEXT(field, name);
    FOLLOW_TEXT(field, declaration);
    FOLLOW(field, type, 1, visit_type);
    follow(packer, PLACE(field, bound), field->bound, 1, field->type->size, NULL);
}

static void visit_type(Packer *packer, const void *object, size_t at)
{
    const fj_ctype *type = object;
    FOLLOW_TEXT(type, spelling);
    FOLLOW(type, element, 1, visit_type);
    FOLLOW(type, length, 1, visit_length);
    FOLLOW(type, members, type->member_count, visit_field);
}

static void visit_signature(Packer *packer, const void *object, size_t at)
{
    const fj_signature *signature = object;
    FOLLOW_TEXT(signature, name);
    FOLLOW_TEXT(signature, prototype);
    FOLLOW(signature, result, 1, visit_type);
    FOLLOW(signature, parameters, signature->parameter_count, visit_field);
}

static int by_name(const void *x, const void *y)
{
    return strcmp(((const fj_signature *)x)->name, ((const fj_signature *)y)->name);
}

Bytes signatures_pack(Arena *arena, Signatures signatures)
{
    if (signatures.count)
        qsort(signatures.items, signatures.count, sizeof *signatures.items, by_name);
    Packer packer = {.arena = arena, .size = sizeof(Header)};
    follow(&packer, offsetof(Header, signatures.items), signatures.items, signatures.count,
           sizeof *signatures.items, visit_signature);
    /* By index, as pieces are added on the way. */
    for (uint32_t i = 0; i < packer.pieces.count; i++) {
        Piece piece = packer.pieces.items[i];
        for (size_t j = 0; piece.visit && j < piece.count; j++)
            piece.visit(&packer, piece.items + j * piece.size, piece.at + j * piece.size);
    }

    Header header = {signatures, align_up(packer.size, sizeof(size_t)), packer.pointers.count};
    size_t size = header.list + header.list_length * sizeof(size_t);
    char *block = arena_alloc(arena, 1, size);
    memcpy(block, &header, sizeof header);
    VEC_FOR (piece, &packer.pieces)
        memcpy(block + piece->at, piece->items, piece->count * piece->size);
    size_t *list = (size_t *)(block + header.list);
    VEC_FOR (pointer, &packer.pointers) {
        memcpy(block + pointer->at, &pointer->target, sizeof pointer->target);
        *list++ = pointer->at;
    }
    return (Bytes){block, size};
}

Signatures signatures_unpack(Bytes packed, char *room)
{
    const Header *header = memcpy(room, packed.data, packed.size);
    const size_t *list = (const size_t *)(room + header->list);
    for (size_t i = 0; i < header->list_length; i++) {
        size_t offset = 0;
        memcpy(&offset, room + list[i], sizeof offset);
        memcpy(room + list[i], &(char *){room + offset}, sizeof(char *));
    }
    return header->signatures;
}

const fj_signature *signatures_find(Signatures signatures, const char *name)
{
    if (!signatures.count)
        return NULL;
    return bsearch(&(fj_signature){.name = name}, signatures.items, signatures.count,
                   sizeof *signatures.items, by_name);
}
