// The energies of four 40-sample blocks after decimation by three and a high-pass filter.
// check: fp=reassoc pcm.len=486 energy.len=4 scale=9

void attack_block_energies(const float *pcm, float *energy)
{
    pcm += 6;

    for (int b = 0; b < 4; b++) {
        float older = pcm[-6] + pcm[-5] + pcm[-4];
        float old = pcm[-3] + pcm[-2] + pcm[-1];
        float now, hp, acc = 0;

        for (int k = 0; k < 40; k++, pcm += 3, older = old, old = now) {
            now = pcm[0] + pcm[1] + pcm[2];
            hp = 0.375 * now - 0.5 * old + 0.125 * older;
            acc += hp * hp;
        }

        energy[b] = acc;
    }
}
