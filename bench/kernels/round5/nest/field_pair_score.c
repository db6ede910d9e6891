// Score of a field-aware factorisation machine: a latent dot product for each pair of an example's
// features. Each weight is followed by its optimiser state, so the products step by two.
// check: fp=reassoc ids.type=int ids.len=2*n ids=0:38 val=0:1 w.len=39*39*8 w=0:0.5 features=39 fields=39 rank=4 norm=0.03125 sizes=16,39,100
struct slot {
    int field, feature;
};

float field_pair_score(struct slot *ids, float *val, int n, float *w, int features, int fields,
                       int rank, float norm)
{
    int per_field = 2 * rank;
    int per_feature = fields * per_field;
    struct slot *stop = ids + n;
    float score = 0;

    for (struct slot *p = ids; p != stop; p++) {
        int pf = p->field, pj = p->feature;
        float pv = val[p - ids];
        if (pj >= features || pf >= fields)
            continue;
        for (struct slot *q = p + 1; q != stop; q++) {
            int qf = q->field, qj = q->feature;
            float qv = val[q - ids];
            if (qj >= features || qf >= fields)
                continue;
            float *left = w + pj * per_feature + qf * per_field;
            float *right = w + qj * per_feature + pf * per_field;
            float both = pv * qv * norm;
            for (int t = 0; t < per_field; t += 2)
                score += left[t] * right[t] * both;
        }
    }
    return score;
}
