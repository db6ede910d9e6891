/* Running the preprocessor in a test. The source is named "k.c". */
#ifndef PREPROCESS_EXPANDED_H
#define PREPROCESS_EXPANDED_H

#include "cfront/preprocess.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

typedef struct {
    const char *text;
    size_t size; /* 0 for the length of `text` */
    Options options;
    Tokens tokens;
    Dependencies dependencies;
} Run;

/* Fills in the run's tokens, and gives them with a space between each two. A pragma is in « ». */
const char *expanded(Run *run);
/* The run must fail. Gives the message. */
const char *refusal(Run *run);

#define ASSERT_EXPANDS(source, result) cr_assert_str_eq(expanded(&(Run){.text = (source)}), result)
#define ASSERT_REFUSED(source, part) ASSERT_CONTAINS(refusal(&(Run){.text = (source)}), part)

#endif
