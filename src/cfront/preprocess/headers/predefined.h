/* Read before every source. No macro here names a processor or an instruction set: code tests
 * those to reach for intrinsics. The system's headers alone get the former, from predefined.c. */

#define __FOLDJIT__ 1
#define __STDC__ 1
#define __STDC_VERSION__ 201112L
#define __STDC_HOSTED__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_IEC_559__ 1
#define _OPENMP 201511

/* Fixed, so that one source always gives the same code. */
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"

/* Portable code drops its layout attributes without these, and would then differ from its host. */
#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#define __GNUC_PATCHLEVEL__ 0
#define __GNUC_STDC_INLINE__ 1

/* Atomic operations are refused where they are used. Without these, headers would stop at once. */
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5

#define __linux__ 1
#define __linux 1
#define __gnu_linux__ 1
#define __unix__ 1
#define __unix 1
#define __ELF__ 1
#define __LP64__ 1
#define _LP64 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __FLOAT_WORD_ORDER__ __BYTE_ORDER__
#define __BIGGEST_ALIGNMENT__ 16
#define __FLT_EVAL_METHOD__ 0
#define __FINITE_MATH_ONLY__ 0
#define __NO_MATH_ERRNO__ 1
#define __NO_INLINE__ 1
#define __USER_LABEL_PREFIX__
#define __VERSION__ "12.0.0"

/* Every header of glibc defines these. */
#define __WORDSIZE 64
#define __TIMESIZE 64

#define __CHAR_BIT__ 8
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_INT128__ 16
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_WCHAR_T__ 4
#define __SIZEOF_WINT_T__ 4

#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __INTPTR_TYPE__ long
#define __UINTPTR_TYPE__ unsigned long
#define __INT8_TYPE__ signed char
#define __INT16_TYPE__ short
#define __INT32_TYPE__ int
#define __INT64_TYPE__ long
#define __UINT8_TYPE__ unsigned char
#define __UINT16_TYPE__ unsigned short
#define __UINT32_TYPE__ unsigned int
#define __UINT64_TYPE__ unsigned long
#define __INTMAX_TYPE__ long
#define __UINTMAX_TYPE__ unsigned long
#define __WINT_TYPE__ unsigned int
#define __CHAR16_TYPE__ unsigned short
#define __CHAR32_TYPE__ unsigned int
#define __SIG_ATOMIC_TYPE__ int
#define __INT_LEAST8_TYPE__ __INT8_TYPE__
#define __INT_LEAST16_TYPE__ __INT16_TYPE__
#define __INT_LEAST32_TYPE__ __INT32_TYPE__
#define __INT_LEAST64_TYPE__ __INT64_TYPE__
#define __UINT_LEAST8_TYPE__ __UINT8_TYPE__
#define __UINT_LEAST16_TYPE__ __UINT16_TYPE__
#define __UINT_LEAST32_TYPE__ __UINT32_TYPE__
#define __UINT_LEAST64_TYPE__ __UINT64_TYPE__
#define __INT_FAST8_TYPE__ __INT8_TYPE__
#define __INT_FAST16_TYPE__ __INT64_TYPE__
#define __INT_FAST32_TYPE__ __INT64_TYPE__
#define __INT_FAST64_TYPE__ __INT64_TYPE__
#define __UINT_FAST8_TYPE__ __UINT8_TYPE__
#define __UINT_FAST16_TYPE__ __UINT64_TYPE__
#define __UINT_FAST32_TYPE__ __UINT64_TYPE__
#define __UINT_FAST64_TYPE__ __UINT64_TYPE__

#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __INT_MAX__ 2147483647
#define __LONG_MAX__ 9223372036854775807L
#define __LONG_LONG_MAX__ 9223372036854775807LL
#define __SIZE_MAX__ 18446744073709551615UL
#define __INT8_MAX__ 127
#define __INT16_MAX__ 32767
#define __INT32_MAX__ __INT_MAX__
#define __INT64_MAX__ __LONG_MAX__
#define __UINT8_MAX__ 255
#define __UINT16_MAX__ 65535
#define __UINT32_MAX__ 4294967295U
#define __UINT64_MAX__ __SIZE_MAX__
#define __INT_LEAST8_MAX__ __INT8_MAX__
#define __INT_LEAST16_MAX__ __INT16_MAX__
#define __INT_LEAST32_MAX__ __INT32_MAX__
#define __INT_LEAST64_MAX__ __INT64_MAX__
#define __UINT_LEAST8_MAX__ __UINT8_MAX__
#define __UINT_LEAST16_MAX__ __UINT16_MAX__
#define __UINT_LEAST32_MAX__ __UINT32_MAX__
#define __UINT_LEAST64_MAX__ __UINT64_MAX__
#define __INT_FAST8_MAX__ __INT8_MAX__
#define __INT_FAST16_MAX__ __INT64_MAX__
#define __INT_FAST32_MAX__ __INT64_MAX__
#define __INT_FAST64_MAX__ __INT64_MAX__
#define __UINT_FAST8_MAX__ __UINT8_MAX__
#define __UINT_FAST16_MAX__ __UINT64_MAX__
#define __UINT_FAST32_MAX__ __UINT64_MAX__
#define __UINT_FAST64_MAX__ __UINT64_MAX__
#define __INTPTR_MAX__ __LONG_MAX__
#define __UINTPTR_MAX__ __SIZE_MAX__
#define __INTMAX_MAX__ __LONG_MAX__
#define __UINTMAX_MAX__ __SIZE_MAX__
#define __PTRDIFF_MAX__ __LONG_MAX__
#define __SIG_ATOMIC_MIN__ (-__INT_MAX__ - 1)
#define __SIG_ATOMIC_MAX__ __INT_MAX__
#define __WINT_MIN__ 0U
#define __WINT_MAX__ __UINT32_MAX__

/* The ABI that makes char unsigned does the same to wchar_t. */
#ifdef __CHAR_UNSIGNED__
#define __WCHAR_TYPE__ unsigned int
#define __WCHAR_MIN__ 0U
#define __WCHAR_MAX__ __UINT32_MAX__
#else
#define __WCHAR_TYPE__ int
#define __WCHAR_MIN__ (-__INT_MAX__ - 1)
#define __WCHAR_MAX__ __INT_MAX__
#endif

#define __SCHAR_WIDTH__ 8
#define __SHRT_WIDTH__ 16
#define __INT_WIDTH__ 32
#define __LONG_WIDTH__ 64
#define __LONG_LONG_WIDTH__ 64
#define __SIZE_WIDTH__ 64
#define __PTRDIFF_WIDTH__ 64
#define __INTPTR_WIDTH__ 64
#define __INTMAX_WIDTH__ 64
#define __WCHAR_WIDTH__ 32
#define __WINT_WIDTH__ 32
#define __SIG_ATOMIC_WIDTH__ 32
#define __INT_LEAST8_WIDTH__ 8
#define __INT_LEAST16_WIDTH__ 16
#define __INT_LEAST32_WIDTH__ 32
#define __INT_LEAST64_WIDTH__ 64
#define __INT_FAST8_WIDTH__ 8
#define __INT_FAST16_WIDTH__ 64
#define __INT_FAST32_WIDTH__ 64
#define __INT_FAST64_WIDTH__ 64

#define __FLT_MAX__ 0x1.fffffep+127F
#define __FLT_MIN__ 0x1p-126F
#define __FLT_EPSILON__ 0x1p-23F
#define __DBL_MAX__ 0x1.fffffffffffffp+1023
#define __DBL_MIN__ 0x1p-1022
#define __DBL_EPSILON__ 0x1p-52
#define __FLT_DENORM_MIN__ 0x1p-149F
#define __DBL_DENORM_MIN__ 0x1p-1074

#define __FLT_RADIX__ 2
#define __FLT_MANT_DIG__ 24
#define __FLT_DIG__ 6
#define __FLT_DECIMAL_DIG__ 9
#define __FLT_MIN_EXP__ (-125)
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_MAX_EXP__ 128
#define __FLT_MAX_10_EXP__ 38
#define __DBL_MANT_DIG__ 53
#define __DBL_DIG__ 15
#define __DBL_DECIMAL_DIG__ 17
#define __DBL_MIN_EXP__ (-1021)
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_MAX_EXP__ 1024
#define __DBL_MAX_10_EXP__ 308
#define __FLT_HAS_DENORM__ 1
#define __FLT_HAS_INFINITY__ 1
#define __FLT_HAS_QUIET_NAN__ 1
#define __DBL_HAS_DENORM__ 1
#define __DBL_HAS_INFINITY__ 1
#define __DBL_HAS_QUIET_NAN__ 1

/* predefined.c has the rest, which differ between architectures. */
#define __SIZEOF_LONG_DOUBLE__ 16
#if __LDBL_MANT_DIG__ == 64
#define __LDBL_MAX__ 0x1.fffffffffffffffep+16383L
#define __LDBL_EPSILON__ 0x1p-63L
#define __LDBL_DENORM_MIN__ 0x1p-16445L
#else
#define __LDBL_MAX__ 0x1.ffffffffffffffffffffffffffffp+16383L
#define __LDBL_EPSILON__ 0x1p-112L
#define __LDBL_DENORM_MIN__ 0x1p-16494L
#endif
#define __LDBL_MIN__ 0x1p-16382L
#define __DECIMAL_DIG__ __LDBL_DECIMAL_DIG__
