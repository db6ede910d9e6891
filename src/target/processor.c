#include "target/processor.h"

#ifdef __x86_64__
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

Processor processor_of_cpuid(Vendor vendor, unsigned signature)
{
    unsigned family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    unsigned model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
    return (Processor){vendor, family << 8 | model};
}

#ifdef __x86_64__

Processor processor_at_hand(void)
{
    unsigned signature = 0, name = 0, unused = 0;
    __get_cpuid(0, &unused, &name, &unused, &unused);
    __get_cpuid(1, &signature, &unused, &unused, &unused);
    Vendor vendor = name == signature_AMD_ebx     ? VENDOR_AMD
                    : name == signature_INTEL_ebx ? VENDOR_INTEL
                                                  : VENDOR_OTHER;
    return processor_of_cpuid(vendor, signature);
}

#else

Processor processor_at_hand(void)
{
    enum { IMPLEMENTER_ARM = 0x41 };
    unsigned long id = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID) /* the kernel then answers for this register */
        __asm__ volatile("mrs %0, midr_el1" : "=r"(id));
    return (Processor){(id >> 24 & 0xff) == IMPLEMENTER_ARM ? VENDOR_ARM : VENDOR_OTHER,
                       id >> 4 & 0xfff};
}

#endif
