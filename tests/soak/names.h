/* What the compiler calls its transformations and its checks at run time. */
#ifndef SOAK_NAMES_H
#define SOAK_NAMES_H

enum { MOST_NAMES = 32 };

/* Each in turn, and then NULL. */
const char *names_transformation(unsigned index);
const char *names_check(unsigned index);

#endif
