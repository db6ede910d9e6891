#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

/* The ABI that makes char unsigned does the same to wchar_t. */
#ifdef __CHAR_UNSIGNED__
typedef unsigned int wchar_t;
#else
typedef int wchar_t;
#endif

typedef struct {
    __int128 __aligned[2];
} max_align_t;

#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)
