/* Attributes, linkage, flags and metadata. A word that is in none of these tables might change
 * what the code means, so it is left for the caller to refuse. */
#include "ir/parse/reader.h"
#include "ir/spelling.h"

typedef struct {
    const char *word;
    unsigned flags;
} Keyword;

static const Keyword ATTRIBUTES[] = {
    {"private", LL_INTERNAL},
    {"internal", LL_INTERNAL},
    {"available_externally", LL_INTERNAL},
    {"external", LL_EXTERNAL},
    {"fastcc", LL_OWN_CONVENTION},
    {"coldcc", LL_OWN_CONVENTION},
    {"signext", LL_SIGN_EXTEND},
    {"noalias", LL_NO_ALIAS},
    {"alwaysinline", LL_ALWAYS_INLINE},
    {"noinline", LL_NEVER_INLINE},
    {"readnone", LL_NO_MEMORY},
    {"speculatable", LL_SPECULATABLE},
};

/* Promises and hints, which nothing is lost by forgetting. Some take arguments in brackets. */
static const char *const HARMLESS[] = {
    /* of symbols */
    "ccc",
    "common",
    "default",
    "dso_local",
    "dso_preemptable",
    "hidden",
    "linkonce",
    "linkonce_odr",
    "local_unnamed_addr",
    "protected",
    "unnamed_addr",
    "weak",
    "weak_odr",
    /* of parameters and results */
    "alignstack",
    "allocalign",
    "allocptr",
    "captures",
    "dead_on_return",
    "dead_on_unwind",
    "dereferenceable_or_null",
    "immarg",
    "initializes",
    "nocapture",
    "noext",
    "nofpclass",
    "nofree",
    "nonnull",
    "noundef",
    "range",
    "readonly",
    "returned",
    "writable",
    "writeonly",
    "zeroext",
    /* of functions and calls */
    "allockind",
    "allocsize",
    "argmemonly",
    "builtin",
    "cold",
    "convergent",
    "hot",
    "inaccessiblemem_or_argmemonly",
    "inaccessiblememonly",
    "inlinehint",
    "memory",
    "minsize",
    "mustprogress",
    "nobuiltin",
    "nocallback",
    "nocf_check",
    "nocreateundeforpoison",
    "noduplicate",
    "noimplicitfloat",
    "nomerge",
    "nonlazybind",
    "noprofile",
    "norecurse",
    "noredzone",
    "noreturn",
    "nosync",
    "nounwind",
    "optdebug",
    "optnone",
    "optsize",
    "ssp",
    "sspreq",
    "sspstrong",
    "uwtable",
    "vscale_range",
    "willreturn",
};

static const Keyword FLAGS[] = {
    {"nsw", IR_NSW},
    {"nuw", 0},
    {"exact", 0},
    {"samesign", 0},
    {"disjoint", LL_DISJOINT},
    {"nneg", LL_NOT_NEGATIVE},
    {"inbounds", LL_IN_BOUNDS},
    {"nusw", LL_IN_BOUNDS},
    {"volatile", IR_VOLATILE},
    {"fast", IR_REASSOC | IR_CONTRACT | IR_FAST | LL_NO_NANS | LL_NO_SIGNED_ZEROS},
    {"reassoc", IR_REASSOC},
    {"contract", IR_CONTRACT | IR_FUSE},
    {"nnan", LL_NO_NANS},
    {"nsz", LL_NO_SIGNED_ZEROS},
    {"ninf", 0},
    {"arcp", IR_RECIPROCAL},
    {"afn", IR_APPROXIMATE},
};

static bool accept_keyword(LlReader *r, const Keyword *table, size_t count, unsigned *flags)
{
    for (size_t i = 0; i < count; i++) {
        if (ll_accept(r, table[i].word)) {
            *flags |= table[i].flags;
            return true;
        }
    }
    return false;
}

void ll_read_flags(LlReader *r)
{
    r->flags = 0;
    while (accept_keyword(r, FLAGS, COUNT_OF(FLAGS), &r->flags))
        continue;
}

static bool accept_harmless(LlReader *r)
{
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++) {
        if (ll_accept(r, HARMLESS[i])) {
            if (ll_is(r->token, "("))
                ll_skip(r);
            return true;
        }
    }
    return false;
}

static unsigned read_alignment(LlReader *r)
{
    Loc loc = r->token->loc;
    uint64_t align = ll_read_count(r);
    if (align == 0 || align & (align - 1) || align > INT32_MAX)
        LL_FAIL(r, loc, "an alignment must be a power of two below 2^31");
    return (unsigned)align;
}

/* "key" ("=" "value")?. These tune code generation, or permit what need not be done. */
static void skip_string_attribute(LlReader *r)
{
    r->token++;
    if (ll_accept(r, "="))
        ll_take(r, LL_STRING, "a string");
}

static bool accept_attribute(LlReader *r, LlAttributes *attributes)
{
    const LlToken *first = r->token;
    if (first->kind == LL_STRING) {
        attributes->flags |= strcmp(first->text, IR_AS_IN_C) == 0 ? LL_AS_IN_C : 0;
        skip_string_attribute(r);
    } else if (ll_accept(r, "align")) {
        attributes->align = read_alignment(r);
    } else if (ll_accept(r, "dereferenceable")) {
        ll_expect(r, "(");
        attributes->dereferenceable = ll_read_count(r);
        ll_expect(r, ")");
    } else if (ll_accept(r, "byval") || ll_accept(r, "sret")) {
        attributes->flags |= ll_is(first, "sret") ? LL_RESULT : 0;
        ll_expect(r, "(");
        attributes->pointee = ll_read_type(r);
        ll_expect(r, ")");
    } else {
        if (ll_is(first, "memory") && ll_is(first + 1, "(") && ll_is(first + 2, "none") &&
            ll_is(first + 3, ")"))
            attributes->flags |= LL_NO_MEMORY;
        return accept_keyword(r, ATTRIBUTES, COUNT_OF(ATTRIBUTES), &attributes->flags) ||
               accept_harmless(r);
    }
    return true;
}

void ll_read_attributes(LlReader *r, LlAttributes *attributes)
{
    while (accept_attribute(r, attributes))
        continue;
}

/* As in LLVM, a group that is not defined is empty. */
static void read_group(LlReader *r, LlAttributes *attributes)
{
    const LlToken *name = r->token;
    const LlToken *group = map_get(&r->attribute_groups, name->text, name->length);
    if (group) {
        r->token = group;
        ll_read_attributes(r, attributes);
        if (!ll_is(r->token, "}"))
            ll_refuse(r, r->token);
    }
    r->token = name + 1;
}

/* !kind, then !number, !{...} or !Name(...). LLVM allows any of it to be dropped. */
static void skip_attachment(LlReader *r)
{
    r->token++;
    const LlToken *node = ll_take(r, LL_METADATA, "metadata");
    if (node->length == 0 || ll_is(r->token, "("))
        ll_skip(r);
}

/* It serves only landing pads, which are refused. */
static void skip_personality(LlReader *r)
{
    ll_expect(r, "ptr");
    ll_take(r, LL_GLOBAL, "a function's name");
}

void ll_read_function_attributes(LlReader *r, LlAttributes *attributes)
{
    while (!r->token->starts_line) {
        if (r->token->kind == LL_GROUP)
            read_group(r, attributes);
        else if (r->token->kind == LL_METADATA)
            skip_attachment(r);
        else if (ll_accept(r, "personality"))
            skip_personality(r);
        else if (accept_attribute(r, attributes))
            continue;
        else if (r->token->kind == LL_WORD && r->token->length > 1)
            ll_refuse(r, r->token);
        else
            return;
    }
}

bool ll_accept_operand_comma(LlReader *r)
{
    return ll_is(r->token, ",") && r->token[1].kind != LL_METADATA &&
           !ll_is(r->token + 1, "align") && ll_accept(r, ",");
}

unsigned ll_read_trailer(LlReader *r)
{
    unsigned align = 0;
    while (ll_accept(r, ",")) {
        if (ll_accept(r, "align"))
            align = read_alignment(r);
        else if (r->token->kind == LL_METADATA)
            skip_attachment(r);
        else
            ll_refuse(r, r->token);
    }
    return align;
}
