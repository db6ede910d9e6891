// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v3 -DSUM | FileCheck %s --check-prefix=EXPLAIN
// RUN: foldjit build %s --target=x86-64-v3 -DSUM -o %t.s
// RUN: not grep -E 'movslq|cltq|%%rsp' %t.s
// RUN: foldjit build %s --target=x86-64-v3 -o %t.s
// RUN: FileCheck %s < %t.s

#ifdef SUM
// Entries that are looked up one by one are added as they come, with nothing on the stack.
// EXPLAIN: in looked_up: add tree of 32 x i32: left scalar
int looked_up(const unsigned char *a, const unsigned char *b, long pitch, const int *table)
{
    int s = 0;
    for (int y = 0; y < 8; y++, a += pitch, b += pitch)
        for (int x = 0; x < 4; x++)
            s += table[a[x] - b[x]];
    return s;
}
#else
// CHECK: memset
void cleared(void (*use)(int *))
{
    int table[256] = {0};
    use(table);
}
#endif
