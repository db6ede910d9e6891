// Mean lead of 21 expected sync tones over their neighbours in time and frequency, in a byte spectrogram.
// check: level=60:180 level.len=93*1920 slots=93 slot_pitch=1920 start=5 bin=211
#include <stdint.h>

static const uint8_t sync_tones[7] = {3, 1, 4, 0, 6, 5, 2};

static int cell_at(int slot, int slot_pitch, int bin)
{
    return slot * slot_pitch + bin;
}

int sync_tone_score(const uint8_t *level, int slots, int slot_pitch, int start, int bin)
{
    int lead = 0;
    int terms = 0;

    for (int burst = 0; burst <= 72; burst += 36) {
        for (int s = 0; s < 7; ++s) {
            int slot = start + burst + s;
            if (slot < 0)
                continue;
            if (slot >= slots)
                break;

            const uint8_t *row = level + cell_at(slot, slot_pitch, bin);
            int tone = sync_tones[s];
            if (tone > 0) {
                lead += row[tone] - row[tone - 1];
                ++terms;
            }
            if (tone < 7) {
                lead += row[tone] - row[tone + 1];
                ++terms;
            }
            if (s > 0 && slot > 0) {
                lead += row[tone] - row[tone - slot_pitch];
                ++terms;
            }
            if (s < 6 && slot + 1 < slots) {
                lead += row[tone] - row[tone + slot_pitch];
                ++terms;
            }
        }
    }
    if (terms > 0)
        lead /= terms;
    return lead;
}
