// A running total of volume, added on rising days and taken off on falling ones.
// check: fp=reassoc least=1 price=90:110 traded=0:10000 scale=100000 sizes=100,1000,10000

void signed_volume_line(int n, const double *price, const double *traded, double *line) {
    double balance = 0;
    *line++ = balance;
    double yesterday = price[0];
    int day;
    for (day = 1; day < n; ++day) {
        if (price[day] > yesterday) {
            balance += traded[day];
        } else if (price[day] < yesterday) {
            balance -= traded[day];
        }
        yesterday = price[day];
        *line++ = balance;
    }
}
