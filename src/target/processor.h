/* Which processor this is. That decides only its costs: features.h says what it can run. */
#ifndef TARGET_PROCESSOR_H
#define TARGET_PROCESSOR_H

typedef enum { VENDOR_OTHER, VENDOR_AMD, VENDOR_INTEL, VENDOR_ARM } Vendor;

typedef struct {
    Vendor vendor;
    unsigned number; /* on x86-64, 256 times the family plus the model; on AArch64, the part */
} Processor;

/* `signature` is what leaf 1 of `cpuid` leaves in eax. */
Processor processor_of_cpuid(Vendor vendor, unsigned signature);
Processor processor_at_hand(void);

#endif
