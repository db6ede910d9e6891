// REQUIRES: x86_64
// RUN: foldjit build %s --target=x86-64-v3 -o %t.s
// RUN: FileCheck %s < %t.s --implicit-check-not=pmulld
// RUN: foldjit opt %s --target=x86-64-v3 --stop-after=plan-slp | FileCheck %s --check-prefix=PLAN

// Products of fractions stay in 16-bit lanes.
// CHECK-DAG: vpmulhw
// CHECK-DAG: vpavgw
// CHECK-DAG: vpaddsw
void fractions(const short *a, const short *b, const short *c, short *restrict out)
{
    for (int i = 0; i < 16; i++) {
        int first = a[i] * b[i] >> 15;
        short saturated = first > 32767 ? 32767 : first;
        out[i] = (saturated * c[i] + 1024) >> 11;
    }
}

// The bits of one byte stand side by side, and their constants are read in place.
// PLAN: in @chosen_by_bits: {{.*}}REPEATS=1
// CHECK-DAG: vpandn .L{{.*}}(%rip)
unsigned chosen_by_bits(const unsigned char *bytes)
{
    unsigned s = 0;
    for (int i = 0; i < 88; i++)
        if (bytes[i / 8] & 128 >> i % 8)
            s ^= i * i * 4099 + 5;
    return s;
}
