// Matrix times vector, both in 8-bit integers with a float unit for each group of columns.
// check: fp=reassoc scale=8 rows=256 group=32 out.len=256 act=-127:127 act_unit=0.01:0.03 act_unit.len=(n>>5)+1 weight=-127:127 weight.len=256*n weight_unit=0.001:0.002 weight_unit.len=8*n+1 sizes=288,768,2048
#include <stdint.h>

void grouped_int8_matvec(float *out, const int8_t *act, const float *act_unit, const int8_t *weight,
                         const float *weight_unit, int n, int rows, int group)
{
    for (int r = 0; r < rows; r++) {
        float total = 0.0f;
        int32_t partial = 0;
        int row_at = r * n;

        for (int g = 0; g <= n - group; g += group) {
            for (int c = 0; c < group; c++) {
                partial += (int32_t)act[g + c] * (int32_t)weight[row_at + g + c];
            }
            total += (float)partial * weight_unit[(row_at + g) / group] * act_unit[g / group];
            partial = 0;
        }
        out[r] = total;
    }
}
