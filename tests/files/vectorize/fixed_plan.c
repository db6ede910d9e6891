// REQUIRES: x86_64
// No cost model stands between a reproducible sum and a target that has to load it lane by lane.
// RUN: foldjit opt %s --fp=reproducible --target=x86-64 --passes=inline,vectorize,legalize >%t
// RUN: grep -q '<4 x float>' %t
// RUN: test $(wc -l <%t) -lt 5000

float scattered_bytes(const unsigned char *a, const unsigned char *b, int n)
{
    float s = 0;
    for (int i = n; i-- > 0;)
        for (int j = 0; j < 3; j++)
            s += 0.5f * (a[12 * i + 4 * j] ^ b[3 * i + j]);
    return s;
}
