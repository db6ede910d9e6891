// The pair of same-class variables that most violates the optimality conditions of a support vector machine.
// check: sign=0:1 state=0:2 tol=0.001 pair.len=2 sizes=270,2000,30000
#include <math.h>

enum { AT_ZERO, AT_CAP, INSIDE };
#define can_rise(k) (state[k] != AT_CAP)
#define can_fall(k) (state[k] != AT_ZERO)

int most_violating_pairs(const double *grad, const signed char *sign, const char *state, int n, double tol, int *pair)
{
	double pos_up = -HUGE_VAL, pos_down = -HUGE_VAL, neg_up = -HUGE_VAL, neg_down = -HUGE_VAL;
	int pos_up_at = -1, pos_down_at = -1, neg_up_at = -1, neg_down_at = -1;

	for(int k=0;k<n;k++)
	{
		if(sign[k]==+1)
		{
			if(can_rise(k) && -grad[k] > pos_up) { pos_up = -grad[k]; pos_up_at = k; }
			if(can_fall(k) && grad[k] > pos_down) { pos_down = grad[k]; pos_down_at = k; }
		}
		else
		{
			if(can_rise(k) && -grad[k] > neg_up) { neg_up = -grad[k]; neg_up_at = k; }
			if(can_fall(k) && grad[k] > neg_down) { neg_down = grad[k]; neg_down_at = k; }
		}
	}

	double pos = pos_up+pos_down, neg = neg_up+neg_down;
	if((pos > neg ? pos : neg) < tol)
		return 1;

	pair[0] = pos > neg ? pos_up_at : neg_up_at;
	pair[1] = pos > neg ? pos_down_at : neg_down_at;
	return 0;
}
