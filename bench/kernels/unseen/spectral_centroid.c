// Signal processing: the centre of mass of a spectrum.
// check: fp=reassoc magnitude=0.5:1 scale=1000 least=1 sizes=65,513,4097

float spectral_centroid(const float *magnitude, int n)
{
    float weighted = 0, total = 0;
    for (int bin = 0; bin < n; bin++) {
        weighted += bin * magnitude[bin];
        total += magnitude[bin];
    }
    return weighted / total;
}
