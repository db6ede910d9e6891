// Quadratic score of both chess players' piece counts; kind 0 stands for having two bishops.
// check: len=12 men=0:2
#include <stdint.h>

enum { PAIR, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KINDS };

static const int alone[KINDS] = {1580, -150, -1090, -175, 120, 44};
static const int with_own[KINDS][KINDS] = {
    {0}, {36, -4}, {31, 250, -9}, {0, 24, -3, 0}, {-30, -7, 44, 101, 46}, {57, 21, 83, 137, -15, -28}};
static const int with_theirs[KINDS][KINDS] = {
    {0}, {-8}, {-29, 27}, {14, 30, -6}, {13, -4, -22, -58}, {73, 61, -37, 124, 149}};

static inline int how_many(const int *men, int side, int kind)
{
    return men[side * KINDS + kind];
}

int16_t material_imbalance(const int *men)
{
    const int paired[2] = {how_many(men, 0, BISHOP) > 1, how_many(men, 1, BISHOP) > 1};
    int score = 0;

    for (int side = 0, sense = 1; side <= 1; side++, sense = -sense) {
        int other = side ^ 1;

        if (how_many(men, side, ROOK) >= 1)
            score -= sense * ((how_many(men, side, ROOK) - 1) * 540 + how_many(men, side, QUEEN) * 310);

        for (int a = PAIR; a <= QUEEN; a++) {
            int held = sense * (a != PAIR ? how_many(men, side, a) : paired[side]);
            if (!held)
                continue;

            score += held * alone[a];
            for (int b = PAIR; b <= a; b++) {
                int own = b != PAIR ? how_many(men, side, b) : paired[side];
                int theirs = b != PAIR ? how_many(men, other, b) : paired[other];
                score += held * own * with_own[a][b];
                score += held * theirs * with_theirs[a][b];
            }
        }
    }
    return (int16_t)(score / 16);
}
