// Energy of a head-related impulse response.
// check: fp=reassoc tap=-1:1 sizes=256,1024,4096
float impulse_energy(const float *tap, int n)
{
    float energy = 0;

    while (n > 0) {
        energy += *tap * *tap;
        tap++;
        n--;
    }
    return energy;
}
