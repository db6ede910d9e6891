// Accumulation/distribution line: a running sum of volume, weighted by where each bar closed in its range.
// check: fp=reassoc top=101:103 bottom=97:99 last=99:101 volume=1000:100000 scale=100000 sizes=252,2500,100000
void money_flow_line(const double *top, const double *bottom, const double *last,
                     const double *volume, double *line, int n)
{
    double hi, lo, end, range, flow = 0.0;
    int left = n, bar = 0, filled = 0;

    while (left != 0) {
        hi = top[bar];
        lo = bottom[bar];
        range = hi - lo;
        end = last[bar];
        if (range > 0.0) {
            flow += ((end - lo) - (hi - end)) / range * volume[bar];
        }
        line[filled++] = flow;
        bar += 1;
        left -= 1;
    }
}
