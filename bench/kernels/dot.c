// What ways.c also writes as LLVM IR and with the builder.
// check: fp=reassoc

float dot(const float *a, const float *b, long n)
{
    float sum = 0;
    for (long i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
