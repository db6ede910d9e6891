/* Merging float sums under --fp=accurate. In a slot the sums are followed by as many errors, which
 * gather what the merges round away. */
#include "cfront/openmp/construct.h"

static Expr *sum_at(const Code *c, Expr *slot, Expr *index)
{
    return check_index(c->at, slot, index);
}

static Expr *error_at(const Code *c, const Item *item, Expr *slot, Expr *index)
{
    return check_index(c->at, slot, code_binary(c, index, "+", item->count));
}

static Expr *kept(const Code *c, Expr *x, const char *sign, Expr *y)
{
    return code_keep(c, x->type, code_binary(c, x, sign, y));
}

/* Adds `term` to `sum`, and returns exactly what that lost (Knuth's two-sum). */
static Expr *add_exactly(const Code *c, Expr *sum, Expr *term)
{
    Expr *rounded = kept(c, sum, "+", term);
    Expr *from_term = kept(c, rounded, "-", sum), *from_sum = kept(c, rounded, "-", from_term);
    Expr *lost = kept(c, kept(c, sum, "-", from_sum), "+", kept(c, term, "-", from_term));
    code_set(c, sum, rounded);
    return lost;
}

void omp_clear_errors(const Code *c, const Item *item, Expr *slot)
{
    Expr *index = NULL;
    Code each = code_count(c, item->count, &index);
    code_set(&each, error_at(c, item, slot, index), code_long(c, 0));
}

void omp_merge_with_errors(const Code *c, const Item *item, Expr *out, Expr *in)
{
    Expr *index = NULL;
    Code each = code_count(c, item->count, &index);
    Expr *lost = add_exactly(&each, sum_at(c, out, index), sum_at(c, in, index));
    Expr *error = error_at(c, item, out, index);
    code_set(&each, error,
             kept(&each, kept(&each, error, "+", error_at(c, item, in, index)), "+", lost));
}

/* After an infinity the error is a NaN, and adding an error of zero would spoil a sum of -0.0. */
void omp_finish_with_errors(const Code *c, const Item *item, Expr *root)
{
    Expr *index = NULL;
    Code each = code_count(c, item->count, &index);
    Expr *sum = sum_at(c, item->to, index);
    Expr *lost = add_exactly(&each, sum, sum_at(c, root, index));
    Expr *error = kept(&each, lost, "+", error_at(c, item, root, index));
    Expr *zero = code_long(c, 0);
    Code mend = code_if(&each, code_binary(c, code_binary(c, error, "<", zero), "|",
                                           code_binary(c, error, ">", zero)));
    code_set(&mend, sum, code_binary(c, sum, "+", error));
}
