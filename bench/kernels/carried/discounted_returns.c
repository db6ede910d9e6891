// The returns of a reinforcement learner, backwards, which start again where an episode ends.
// check: fp=reassoc scale=8 done=0:1
#include <stdint.h>

void discounted_returns(const float *reward, const uint8_t *done, int n, float *returns)
{
    float later = 0;
    for (int t = n - 1; t >= 0; t--) {
        later = reward[t] + 0.99f * later * (1 - done[t]);
        returns[t] = later;
    }
}
