/* OPTIONS: -std=gnu89
 */
static count = 2;

twice(x)
{
    if (!count)
        return;
    return count * x;
}

check()
{
    register total = twice(3) + later(1.5f);
    return total != 9 || sqrt(6.25) != 2.5 || atoi("7") != 7;
}

later(x) double x;
{
    return 2 * x;
}
