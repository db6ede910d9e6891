// Computes how far a user's factors favour one item over another, bias column included.
// check: fp=reassoc len=n+1 person=-1:1 chosen=-1:1 passed=-1:1 scale=2 sizes=32,100,256
float preference_margin(float *person, float *chosen, float *passed, int n)
{
    float margin = 0;
    for (int f = 0; f < n + 1; f += 1)
        margin = margin + person[f] * (chosen[f] - passed[f]);
    return margin;
}
