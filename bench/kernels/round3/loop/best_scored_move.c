// The index of the highest-scored move in a slice of a move list.
// check: score.len=n+4 score=-16384:16384 from=4 least=1 sizes=6,20,40

int best_scored_move(const int *score, int from, int n) {

    int top = from, to = from + n;

    for (int m = from + 1; m < to; m++)
        if (score[m] > score[top])
            top = m;

    return top;
}
