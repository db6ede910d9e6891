/* The answers are those that the C library found at start-up: asking a virtual processor is slow.
 */
#include "target/features.h"

#include <stdbool.h>

#ifdef __x86_64__
#include <sys/platform/x86.h>
#define OWN_FEATURES X86_FEATURES
#define IS_USABLE(source) CPU_FEATURE_ACTIVE(source)
#else
#include <sys/auxv.h>
#define OWN_FEATURES AARCH64_FEATURES
#define HAS_CAPABILITY(word, bit) (getauxval(word) & (bit))
#define IS_USABLE(source) HAS_CAPABILITY source
#endif

uint32_t features_of_process(void)
{
    uint32_t set = 0;
#define FEATURE(name, flag, source, level)                                                         \
    set |= (uint32_t)(bool)IS_USABLE(source) * FEATURE_##name;
    OWN_FEATURES(FEATURE)
#undef FEATURE
    return set;
}
