// Feeds 16-bit samples into a running power level that leaks by a shift.
// check: meter.type=int32_t meter.len=2 meter=4:8 pcm=-32768:32767 sizes=80,160,1024
#include <stdint.h>

typedef struct {
    int32_t damping;
    int32_t level;
} meter_t;

int32_t leaky_power_level(meter_t *meter, int16_t pcm[], int n)
{
    int t;

    for (t = 0; t < n; t++)
        meter->level += (pcm[t]*pcm[t] - meter->level) >> meter->damping;
    return meter->level;
}
