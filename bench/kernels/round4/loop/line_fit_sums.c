// Gathers the four sums from which a least-squares line through n points follows.
// check: fp=reassoc t=0:4 obs=-3:3 sums.len=4 scale=16 sizes=12,100,2000
void line_fit_sums(const int n, const double t[], const double obs[], double sums[])
{
    double st = 0.0;
    double stt = 0.0;
    double sto = 0.0;
    double so = 0.0;

    for (int k = 0; k < n; k++) {
        st += t[k];
        stt += t[k] * t[k];
        sto += t[k] * obs[k];
        so += obs[k];
    }
    sums[0] = st;
    sums[1] = stt;
    sums[2] = sto;
    sums[3] = so;
}
