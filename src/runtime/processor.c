#include "runtime/processor.h"

#ifdef __x86_64__

#include <sys/platform/x86.h>

Hash processor_fingerprint(void)
{
    struct cpuid_feature leaves[] = {
        *__x86_get_cpuid_feature_leaf(CPUID_INDEX_1),
        *__x86_get_cpuid_feature_leaf(CPUID_INDEX_7),
        *__x86_get_cpuid_feature_leaf(CPUID_INDEX_7_ECX_1),
        *__x86_get_cpuid_feature_leaf(CPUID_INDEX_80000001),
    };
    /* This holds the number of the core that the process started on. */
    leaves[0].cpuid_array[cpuid_register_index_ebx] = 0;
    return hash_bytes((Bytes){(const char *)leaves, sizeof leaves});
}

unsigned processor_vector_bits(void)
{
    return CPU_FEATURE_ACTIVE(AVX512F) ? 512 : CPU_FEATURE_ACTIVE(AVX2) ? 256 : 128;
}

#else

#include <sys/auxv.h>

Hash processor_fingerprint(void)
{
    unsigned long features[] = {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
    return hash_bytes((Bytes){(const char *)features, sizeof features});
}

unsigned processor_vector_bits(void)
{
    return 128;
}

#endif
