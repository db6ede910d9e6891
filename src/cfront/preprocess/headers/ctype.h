#pragma once

#include_next <ctype.h>

/* glibc reads its tables in line only for a compiler that says that it optimises. */
#if defined __GLIBC__ && !defined __NO_CTYPE && !defined tolower
static inline int __fj_in_case(int __c, const __int32_t *__table)
{
    return __c >= -128 && __c < 256 ? __table[__c] : __c;
}

#define tolower(c) __fj_in_case(c, *__ctype_tolower_loc())
#define toupper(c) __fj_in_case(c, *__ctype_toupper_loc())
#endif
