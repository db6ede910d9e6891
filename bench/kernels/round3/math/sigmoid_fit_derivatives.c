// The gradient and Hessian for fitting a sigmoid to a classifier's margins.
// check: fp=reassoc margin=-3:3 goal=0:1 slope=-1.75 bias=0.125 out.len=5 scale=3 sizes=270,2000,20000
#include <math.h>

void sigmoid_fit_derivatives(int n, const double *margin, const double *goal, double slope, double bias, double *out)
{
	double hss=1e-3, hbb=1e-3, hsb=0.0, gs=0.0, gb=0.0;
	double z,yes,no,curve,miss;
	int k;

	for (k=0;k<n;k++)
	{
		z = margin[k]*slope+bias;
		if (z >= 0)
		{
			yes=exp(-z)/(1.0+exp(-z));
			no=1.0/(1.0+exp(-z));
		}
		else
		{
			yes=1.0/(1.0+exp(z));
			no=exp(z)/(1.0+exp(z));
		}
		curve=yes*no;
		hss+=margin[k]*margin[k]*curve;
		hbb+=curve;
		hsb+=margin[k]*curve;
		miss=goal[k]-yes;
		gs+=margin[k]*miss;
		gb+=miss;
	}
	out[0]=hss; out[1]=hbb; out[2]=hsb; out[3]=gs; out[4]=gb;
}
