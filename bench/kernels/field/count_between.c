// Column stores: a range filter.
// check: low=-0.25 high=0.5

long count_between(const double *column, double low, double high, long n)
{
    long rows = 0;
    for (long i = 0; i < n; i++)
        rows += column[i] >= low && column[i] < high;
    return rows;
}
