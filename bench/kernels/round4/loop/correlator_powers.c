// Estimates signal power and total power from a run of complex correlator outputs.
// check: fp=reassoc prompt.type=float prompt.len=2*n prompt=-1:1 powers.len=2 least=1 scale=2 sizes=10,20,100
typedef struct { float i, q; } iq_t;

static inline float magnitude(float v) { return v < 0 ? -v : v; }

void correlator_powers(iq_t *prompt, int n, float *powers)
{
    float carrier = 0;
    float total = 0;
    for (int k = 0; k < n; k++) {
        carrier += magnitude(prompt[k].i);
        total += prompt[k].q * prompt[k].q + prompt[k].i * prompt[k].i;
    }
    carrier = carrier / (float)n;
    powers[0] = carrier * carrier;
    powers[1] = total / (float)n;
}
