// Counts the flagged rows of a vector and, if there is room for them, packs them at the front of kept.
// check: value=-1:1 active=0:1 room=n
long long keep_active_rows(const double *value, const long long *active, long long n, double *kept, long long room)
{
    long long r, wanted = 0;

    for (r = 0; r < n; r++)
        if (active[r]) wanted++;
    if (wanted > room) return -1;

    long long next = 0;
    for (r = 0; r < n; r++) {
        if (active[r]) {
            kept[next] = value[r];
            next++;
        }
    }
    return wanted;
}
