// Two outputs of a synthesis filter bank, written out with literal weights over a history of stride 64.
// check: fp=reassoc scale=80000 out.len=33 h.len=899 channels=2

void polyphase_edge_pair(float *out, int channels, const float *h) {
    float s;
    s  = (h[14 * 64] - h[0]) * 31;
    s += (h[1 * 64] + h[13 * 64]) * 208;
    s += (h[12 * 64] - h[2 * 64]) * 466;
    s += (h[3 * 64] + h[11 * 64]) * 2011;
    s += (h[10 * 64] - h[4 * 64]) * 5207;
    s += (h[5 * 64] + h[9 * 64]) * 6490;
    s += (h[8 * 64] - h[6 * 64]) * 37311;
    s += h[7 * 64] * 74990;
    out[0] = s * (1.f / 32768.f);
    h += 2;
    s  = h[14 * 64] * 99;
    s += h[12 * 64] * 1581;
    s += h[10 * 64] * 9690;
    s += h[8 * 64] * 63870;
    s += h[6 * 64] * -9941;
    s += h[4 * 64] * -47;
    s += h[2 * 64] * 151;
    s += h[0 * 64] * -6;
    out[16 * channels] = s * (1.f / 32768.f);
}
