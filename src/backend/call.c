/* Prototypes, calls and returns. GCC places the arguments; this file gives it C types that the
 * platform's ABI passes as the IR's signature asks.
 *
 * Integers narrower than an int are extended both ways, because code from other compilers may rely
 * on that, and nothing here does. A half travels in the low bits of a float. */
#include "backend/emitter.h"

#include "base/align.h"
#include "base/names.h"
#include "ir/atomic.h"

enum { LARGEST_IN_REGISTERS = 16, MOST_FLOATS_IN_REGISTERS = 4, WORD = 4 };

static bool has_halves(const IrShape *shape)
{
    VEC_FOR (member, &shape->members)
        if (has_halves(*member))
            return true;
    return shape->kind == IR_SHAPE_SCALAR && shape->scalar == IR_F16;
}

/* With no type for halves, an aggregate that may go in registers needs a stand-in. */
static bool needs_stand_in(const IrShape *shape)
{
    return shape->size <= LARGEST_IN_REGISTERS && has_halves(shape);
}

/* How many scalars `shape` holds; more than MOST_FLOATS_IN_REGISTERS if any is no float. */
static uint64_t count_floats(const IrShape *shape)
{
    if (shape->kind == IR_SHAPE_SCALAR)
        return ir_is_float(shape->scalar) || shape->scalar == IR_LONG_DOUBLE ||
                       ir_is_vector(shape->scalar)
                   ? 1
                   : MOST_FLOATS_IN_REGISTERS + 1;
    uint64_t count = 0;
    VEC_FOR (member, &shape->members)
        count += count_floats(*member);
    return shape->kind == IR_SHAPE_ARRAY ? count * shape->length : count;
}

const char *passing_refusal(const Target *target, const IrParam *param)
{
    if (!param->shape || target->arch == ARCH_X86_64)
        return NULL;
    /* AArch64 takes the address of a result in x8, which GCC uses only for what needs memory. */
    if (param->in_memory && (param->shape->size <= LARGEST_IN_REGISTERS ||
                             count_floats(param->shape) <= MOST_FLOATS_IN_REGISTERS))
        return "on this target, 'sret' and 'byval' are not supported for a type that C passes in "
               "registers";
    /* A stand-in packs two halves in a word, where AArch64 may give each a register. */
    if (needs_stand_in(param->shape))
        return "a small struct that holds a _Float16 cannot be passed by value on this target; "
               "pass a pointer to it";
    return NULL;
}

/* A bit for each word of the aggregate that holds something other than floats. */
static unsigned integer_words(const IrShape *shape, uint64_t offset)
{
    if (shape->kind == IR_SHAPE_SCALAR)
        return ir_is_float(shape->scalar)
                   ? 0
                   : ((1U << (shape->size + WORD - 1) / WORD) - 1) << offset / WORD;
    unsigned words = 0;
    bool is_array = shape->kind == IR_SHAPE_ARRAY;
    for (uint64_t i = 0; i < (is_array ? shape->length : shape->members.count); i++) {
        const IrShape *member = shape->members.items[is_array ? 0 : i];
        offset = align_up(offset, member->align);
        words |= integer_words(member, offset);
        offset += shape->kind == IR_SHAPE_UNION ? 0 : member->size;
    }
    return words;
}

/* The first field carries any alignment that the whole has beyond its members'. */
static JitType *record(Emitter *e, const IrShape *shape, bool overlap, uint32_t count,
                       JitType *const *types)
{
    gcc_jit_field **fields = ARENA_ARRAY(e->arena, gcc_jit_field *, count);
    for (uint32_t i = 0; i < count; i++) {
        JitType *type = i == 0 ? gcc_jit_type_get_aligned(types[i], shape->align) : types[i];
        fields[i] = gcc_jit_context_new_field(e->context, NULL, type, "field");
    }
    if (overlap)
        return gcc_jit_context_new_union_type(e->context, NULL, "overlay", (int)count, fields);
    return gcc_jit_struct_as_type(
        gcc_jit_context_new_struct_type(e->context, NULL, "record", (int)count, fields));
}

static JitType *stand_in(Emitter *e, const IrShape *shape)
{
    JitType *words[LARGEST_IN_REGISTERS / WORD];
    unsigned count = (unsigned)(shape->size + WORD - 1) / WORD, integers = integer_words(shape, 0);
    for (unsigned i = 0; i < count; i++)
        words[i] = jit_type(e, integers >> i & 1 ? IR_I32 : IR_F32);
    return record(e, shape, false, count, words);
}

static JitType *laid_out(Emitter *e, const IrShape *shape)
{
    if (shape->kind == IR_SHAPE_SCALAR)
        return jit_type(e, shape->scalar);
    JitType **members = ARENA_ARRAY(e->arena, JitType *, shape->members.count);
    for (uint32_t i = 0; i < shape->members.count; i++)
        members[i] = laid_out(e, shape->members.items[i]);
    if (shape->kind == IR_SHAPE_ARRAY)
        return jit_array_type(e, members[0], shape->length);
    return record(e, shape, shape->kind == IR_SHAPE_UNION, shape->members.count, members);
}

static JitType *aggregate_type(Emitter *e, const IrShape *shape)
{
    JitType *type = map_get(&e->types, &shape, sizeof shape);
    if (type)
        return type;
    if (shape->is_complex && shape->members.items[0]->scalar == IR_LONG_DOUBLE)
        return gcc_jit_context_get_type(e->context, GCC_JIT_TYPE_COMPLEX_LONG_DOUBLE);
    type = needs_stand_in(shape) ? stand_in(e, shape) : laid_out(e, shape);
    if (shape->kind == IR_SHAPE_ARRAY && !needs_stand_in(shape))
        type = record(e, shape, false, 1, &type);
    *map_slot(e->arena, &e->types, &shape, sizeof shape) = type;
    return type;
}

/* A type of the same stack slots that x86-64 passes in memory, as it has a misaligned field. */
static JitType *memory_type(Emitter *e, const IrShape *shape)
{
    const IrShape *key[] = {shape, NULL};
    JitType *type = map_get(&e->types, key, sizeof key), *byte = jit_type(e, IR_I8);
    if (type)
        return type;
    JitType *fields[] = {byte, gcc_jit_type_get_aligned(jit_type(e, IR_I16), 1),
                         jit_array_type(e, byte, align_up(shape->size, WORD) - 3)};
    type = record(e, shape, false, COUNT_OF(fields), fields);
    *map_slot(e->arena, &e->types, key, sizeof key) = type;
    return type;
}

bool is_passed_as_copy(const Emitter *e, const IrParam *param)
{
    /* x86-64 takes the address of a result as a first argument, and gives it back. The object is
     * then built in place, as C++ needs for one that points into itself. */
    return param->shape &&
           !(param->is_result && param->in_memory && e->target->arch == ARCH_X86_64);
}

static bool is_narrow(IrType type)
{
    return ir_is_int(type) && ir_bits(type) < 32;
}

static JitType *passed_type(Emitter *e, const IrParam *param)
{
    if (is_passed_as_copy(e, param))
        return param->in_memory && e->target->arch == ARCH_X86_64 ? memory_type(e, param->shape)
                                                                  : aggregate_type(e, param->shape);
    return jit_type(e, is_narrow(param->type)  ? IR_I32
                       : param->type == IR_F16 ? IR_F32
                                               : param->type);
}

static bool has_result_parameter(const IrSignature *signature)
{
    return signature->params.count && signature->params.items[0].is_result;
}

static bool returns_aggregate(const Emitter *e, const IrSignature *signature)
{
    return has_result_parameter(signature) && is_passed_as_copy(e, signature->params.items);
}

static JitType *returned_type(Emitter *e, const IrSignature *signature)
{
    return passed_type(e, has_result_parameter(signature) ? signature->params.items
                                                          : &signature->result);
}

static JitValue *pack(Emitter *e, const IrParam *param, const IrValue *x)
{
    JitType *type = passed_type(e, param);
    if (is_passed_as_copy(e, param)) {
        JitPlace *copy = jit_local(e, type);
        jit_copy(e, jit_address(e, copy), jit_value(e, x), param->shape->size);
        return gcc_jit_lvalue_as_rvalue(copy);
    }
    if (param->type == IR_F16)
        return jit_bitcast(e, type, jit_resize(e, IR_I32, jit_value(e, x)));
    return jit_cast(e, type,
                    is_narrow(x->type) ? jit_integer(e, x, param->sign_extend) : jit_value(e, x));
}

static JitValue *unpack(Emitter *e, IrType type, JitValue *x)
{
    if (type == IR_F16)
        return jit_resize(e, type, jit_bitcast(e, jit_type(e, IR_I32), x));
    return is_narrow(type) ? jit_resize(e, type, x) : x;
}

gcc_jit_function *emit_prototype(Emitter *e, const IrFunction *function, const char *name,
                                 enum gcc_jit_function_kind kind)
{
    const IrSignature *signature = &function->signature;
    gcc_jit_param **params = ARENA_ARRAY(e->arena, gcc_jit_param *, signature->params.count);
    int count = 0;
    VEC_FOR (param, &signature->params)
        if (!param->is_result || !returns_aggregate(e, signature))
            params[count++] = jit_parameter(e, param, passed_type(e, param));
    return gcc_jit_context_new_function(
        e->context, kind == GCC_JIT_FUNCTION_IMPORTED ? NULL : jit_location(e, function->loc), kind,
        returned_type(e, signature), name, count, params, signature->is_variadic);
}

/* An aggregate that vectors may reach past is moved to a slot with room for them. */
static JitPlace *with_room(Emitter *e, const IrParam *param, JitPlace *place)
{
    const IrShape *shape = param->shape;
    if (!(e->unit->found & HAS_VECTOR) || padded_size(shape->size) == shape->size)
        return place;
    JitValue *passed = gcc_jit_lvalue_as_rvalue(place);
    JitPlace *moved =
        jit_at(e, gcc_jit_rvalue_get_type(passed), jit_slot(e, shape->size, shape->align), 0);
    if (!param->is_result)
        jit_assign(e, moved, passed);
    return moved;
}

void emit_parameters(Emitter *e, const IrFunction *function)
{
    const IrSignature *signature = &function->signature;
    e->aggregate =
        returns_aggregate(e, signature)
            ? with_room(e, signature->params.items, jit_local(e, returned_type(e, signature)))
            : NULL;
    int passed = 0;
    for (uint32_t i = 0; i < signature->params.count; i++) {
        const IrParam *param = &signature->params.items[i];
        JitPlace *place = e->aggregate;
        if (!param->is_result || !place) {
            place = gcc_jit_param_as_lvalue(gcc_jit_function_get_param(e->function, passed++));
            place = is_passed_as_copy(e, param) ? with_room(e, param, place) : place;
        }
        e->values[function->params[i]->id] =
            is_passed_as_copy(e, param)
                ? jit_object_address(e, function->params[i], jit_address(e, place))
                : unpack(e, param->type,
                         jit_cast(e, passed_type(e, param), gcc_jit_lvalue_as_rvalue(place)));
    }
}

void emit_return(Emitter *e, const IrValue *ret)
{
    const IrFunction *function = ret->block->function;
    const IrParam *result = &function->signature.result;
    if (e->aggregate)
        gcc_jit_block_end_with_return(e->block, e->location,
                                      gcc_jit_lvalue_as_rvalue(e->aggregate));
    else if (has_result_parameter(&function->signature))
        gcc_jit_block_end_with_return(e->block, e->location, jit_value(e, function->params[0]));
    else if (ret->operand_count)
        gcc_jit_block_end_with_return(e->block, e->location, pack(e, result, ret->operands[0]));
    else
        gcc_jit_block_end_with_void_return(e->block, e->location);
}

/* Every call goes through a pointer of its own signature, which need not be the callee's. GCC
 * calls a known function directly all the same. */
static JitValue *call_expression(Emitter *e, const IrValue *call)
{
    const IrSignature *signature = call->signature;
    JitType **types = ARENA_ARRAY(e->arena, JitType *, signature->params.count);
    JitValue **arguments = ARENA_ARRAY(e->arena, JitValue *, signature->params.count);
    int count = 0;
    for (uint32_t i = returns_aggregate(e, signature); i < signature->params.count; i++) {
        types[count] = passed_type(e, &signature->params.items[i]);
        arguments[count++] = pack(e, &signature->params.items[i], call->operands[1 + i]);
    }
    JitType *type = gcc_jit_context_new_function_ptr_type(
        e->context, NULL, returned_type(e, signature), count, types, signature->is_variadic);
    JitValue *callee = jit_cast(e, type, jit_value(e, call->operands[0]));
    return gcc_jit_context_new_call_through_ptr(e->context, NULL, callee, count, arguments);
}

static bool is_compare_and_swap(const IrValue *callee)
{
    return callee->op == IR_FUNCTION && !callee->function->first &&
           name_starts_with(callee->function->name, IR_COMPARE_AND_SWAP);
}

static JitValue *compare_and_swap(Emitter *e, const IrValue *call)
{
    const char *name =
        arena_format(e->arena, "__sync_val_compare_and_swap_%u", (unsigned)ir_size(call->type));
    gcc_jit_function *builtin = gcc_jit_context_get_builtin_function(e->context, name);
    JitValue *arguments[3];
    for (unsigned i = 0; i < COUNT_OF(arguments); i++) {
        JitValue *param = gcc_jit_param_as_rvalue(gcc_jit_function_get_param(builtin, (int)i));
        arguments[i] =
            jit_cast(e, gcc_jit_rvalue_get_type(param), jit_value(e, call->operands[i + 1]));
    }
    JitValue *found =
        gcc_jit_context_new_call(e->context, NULL, builtin, COUNT_OF(arguments), arguments);
    return jit_keep(e, jit_cast(e, jit_type(e, call->type), found));
}

static bool is_stack_allocation(const IrValue *call)
{
    const IrValue *callee = call->operands[0];
    return callee->op == IR_FUNCTION && !callee->function->first &&
           strcmp(callee->function->name, IR_STACK_ALLOCATOR) == 0 && call->type == IR_PTR &&
           call->operand_count == 2 && ir_is_int(call->operands[1]->type);
}

JitValue *emit_call(Emitter *e, const IrValue *call)
{
    if (is_compare_and_swap(call->operands[0]))
        return compare_and_swap(e, call);
    if (is_stack_allocation(call))
        return jit_keep(e, jit_cast(e, jit_type(e, IR_PTR),
                                    JIT_BUILTIN(e, "alloca", jit_value(e, call->operands[1]))));
    JitValue *result = call_expression(e, call);
    if (call->type != IR_VOID)
        return unpack(e, call->type, jit_keep(e, result));
    if (returns_aggregate(e, call->signature)) {
        JitPlace *copy = jit_local(e, gcc_jit_rvalue_get_type(result));
        jit_assign(e, copy, result);
        jit_copy(e, jit_value(e, call->operands[1]), jit_address(e, copy),
                 call->signature->params.items[0].shape->size);
    } else {
        gcc_jit_block_add_eval(e->block, e->location, result);
    }
    return NULL;
}
