// The discounted payoff of a put at the end of one simulated log-normal price path.
// check: fp=reassoc shock=-2:2 spot=30 strike=40 rate=0.06 vol=0.2 dt=0.004 least=1 scale=40 sizes=50,250,1000
#include <math.h>
#include <stddef.h>

typedef struct { float rate, vol; } market;

static float trend(float dt, market m) { return (float)(m.rate - 0.5 * m.vol * m.vol) * dt; }
static float wobble(float dt, market m) { return m.vol * sqrt(dt); }
static float grow(float price, float by) { return price * exp(by); }
static float advance(float price, float dt, float shock, market m)
{
	return grow(price, trend(dt, m) + wobble(dt, m) * shock);
}

float simulated_put_payoff(const float* shock, float* prices, size_t n, float spot, float strike, float rate, float vol, float dt)
{
	market m = { rate, vol };

	prices[0] = spot;
	for (size_t k=1; k<n; k++)
	{
		prices[k] = advance(prices[k-1], dt, shock[k], m);
	}
	return fmax(strike - prices[n-1], 0.0) * 0.94;
}
