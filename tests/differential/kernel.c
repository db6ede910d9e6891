#include "differential/kernel.h"

#include "differential/trace.h"

#include <stdlib.h>
#include <string.h>

const TypeInfo type_info[TYPE_COUNT] = {
    [I8] = {"int8_t", "i8", IR_I8, true},      [U8] = {"uint8_t", "u8", IR_I8, false},
    [I16] = {"int16_t", "i16", IR_I16, true},  [U16] = {"uint16_t", "u16", IR_I16, false},
    [I32] = {"int32_t", "i32", IR_I32, true},  [U32] = {"uint32_t", "u32", IR_I32, false},
    [I64] = {"int64_t", "i64", IR_I64, true},  [U64] = {"uint64_t", "u64", IR_I64, false},
    [F32] = {"float", "f32", IR_F32, true},    [F64] = {"double", "f64", IR_F64, true},
    [F16] = {"_Float16", "f16", IR_F16, true}, [BOOL] = {"_Bool", "bool", IR_I8, false},
};

IrSigned type_lowest(Type type)
{
    return type_info[type].is_signed ? -(IrSigned)ir_sign_bit(type_info[type].ir) : 0;
}

IrSigned type_highest(Type type)
{
    return type == BOOL ? 1 : type_lowest(type) + (IrSigned)ir_ones(type_info[type].ir);
}

Buffer *kernel_buffer(Kernel *kernel, Buffer buffer)
{
    for (unsigned i = 0; i < kernel->buffer_count; i++)
        if (strcmp(kernel->buffers[i].name, buffer.name) == 0)
            return &kernel->buffers[i];
    if (kernel->buffer_count == KERNEL_MAX_BUFFERS)
        abort();
    kernel->buffers[kernel->buffer_count] = buffer;
    return &kernel->buffers[kernel->buffer_count++];
}

size_t buffer_length(const Buffer *buffer, size_t size)
{
    if (!buffer->step)
        return buffer->length;
    return size ? buffer->length + (size - 1) * buffer->step : 0;
}

static void print_parameter(FILE *out, const Buffer *buffer, const char *qualifier)
{
    fprintf(out, "%s%s%s ", buffer->written ? "" : "const ", qualifier,
            type_info[buffer->type].name);
    if (buffer->is_whole)
        fprintf(out, "%s[static %u]", buffer->name, buffer->length);
    else
        fprintf(out, "*%s%s", buffer->is_restrict ? "restrict " : "", buffer->name);
}

static void print_indented(FILE *out, const char *lines)
{
    for (int depth = 1, length; *lines; lines += length + (lines[length] != 0)) {
        length = (int)strcspn(lines, "\n");
        depth -= *lines == '}';
        fprintf(out, "%*s%.*s\n", 4 * depth, "", length, lines);
        depth += length && lines[length - 1] == '{';
    }
}

static void print_parameters(FILE *out, const Kernel *kernel, const char *qualifier)
{
    const char *separator = kernel->is_traced ? "" : ", ";
    fputs(kernel->is_traced ? "" : "int64_t size", out);
    for (unsigned i = 0; i < kernel->scalar_count; i++, separator = ", ")
        fprintf(out, "%s%s %s", separator, type_info[kernel->scalars[i].type].name,
                kernel->scalars[i].name);
    for (unsigned i = 0; i < kernel->buffer_count; i++, separator = ", ") {
        fputs(separator, out);
        print_parameter(out, &kernel->buffers[i], qualifier);
    }
}

/* Drops the backquotes, and unless `traced`, what lies between them. */
static const char *body_text(Arena *arena, const char *body, bool traced)
{
    char *text = arena_string(arena, body, strlen(body)), *end = text;
    for (bool quoted = false; *body; body++) {
        if (*body == '`')
            quoted = !quoted;
        else if (traced || !quoted)
            *end++ = *body;
    }
    *end = 0;
    return text;
}

static char *source_text(Arena *arena, const Kernel *kernels, size_t count, const char *qualifier,
                         bool traced)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        abort();
    fputs("#include <math.h>\n#include <stdint.h>\n#include <stdlib.h>\n", out);
    fputs(traced ? trace_prelude : "", out);
    for (const Kernel *kernel = kernels; kernel < kernels + count; kernel++) {
        fprintf(out, "\nvoid %s(", kernel->name);
        print_parameters(out, kernel, qualifier);
        fputs(")\n{\n", out);
        print_indented(out, body_text(arena, kernel->body, traced));
        fputs("}\n", out);
    }
    fclose(out);
    char *source = arena_string(arena, text, size);
    free(text);
    return source;
}

char *kernels_source(Arena *arena, const Kernel *kernels, size_t count, const char *qualifier)
{
    return source_text(arena, kernels, count, qualifier, false);
}

char *kernels_traced_source(Arena *arena, const Kernel *kernels, size_t count)
{
    return source_text(arena, kernels, count, "", true);
}
