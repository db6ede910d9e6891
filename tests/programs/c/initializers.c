#include "expect.h"

#include <stddef.h>

typedef struct {
    int x, y;
} Pair;

typedef struct {
    char name[4];
    Pair pairs[2];
    union {
        char byte;
        long wide;
        Pair pair;
    } either;
    const int *link;
} Entry;

static int numbers[] = {1, 2, [5] = 6, 7, [2] = 3};

/* Static and automatic objects are filled by different code, from the same rules. */
#define CHECK_FORMS(storage)                                                                       \
    storage int grid[][3] = {1, 2, 3, {4}, 5};                                                     \
    storage Entry flat = {"abcd", 1, 2, 3, 4, 5, numbers + 1};                                     \
    storage Entry named = {.pairs[0].y = 1, 2, 3, .name = {"a"}, .either.pair.x = 4, 5};           \
    storage Entry redone = {"abc",           .pairs = {{1, 2}, {3, 4}}, .link = numbers,           \
                            .pairs[1] = {9}, .either.wide = -1,         .either.byte = 1,          \
                            .link = NULL,    .name = "z"};                                         \
    storage const char *words[] = {[1] = "one", [0] = "zero" + 1};                                 \
    storage char text[] = "hi", rows[][3] = {"ab", "c"};                                           \
    storage int scalar = {3}, none[2] = {};                                                        \
    int failures = !(sizeof grid == 36 && grid[1][0] == 4 && !grid[1][1] && grid[2][0] == 5);      \
    failures += !(flat.name[3] == 'd' && flat.pairs[1].x == 3 && flat.either.byte == 5);           \
    failures += !(*flat.link == 2 && named.pairs[1].y == 3 && !named.pairs[0].x);                  \
    failures += !(named.either.pair.x == 4 && named.either.pair.y == 5 && !named.name[1]);         \
    failures += !(redone.pairs[0].y == 2 && redone.pairs[1].x == 9 && !redone.pairs[1].y);         \
    failures += !(redone.either.byte == 1 && !redone.link && !redone.name[1]);                     \
    failures += !(*words[0] == 'e' && *words[1] == 'o' && sizeof text == 3 && rows[1][0] == 'c');  \
    failures += !(scalar == 3 && !none[1]);                                                        \
    EXPECT(failures == 0)

static int static_forms(void)
{
    CHECK_FORMS(static);
    return 0;
}

static int automatic_forms(void)
{
    CHECK_FORMS(auto);
    return 0;
}

static const int scale = 3;
static const Pair origin = {7, 8};
static Pair copies[] = {origin, {scale * 2}};
static Pair whole = (Pair){4, 5};
static Pair *literal = &(Pair){1, 2};
static struct ring {
    const struct ring *next;
} ring = {&ring};
static long distance = &numbers[4] - &numbers[1];
extern int later[];
int tentative, tentative;

static int constants(void)
{
    EXPECT(sizeof numbers == 28 && numbers[2] == 3 && numbers[3] == 0 && numbers[6] == 7);
    EXPECT(copies[0].y == 8 && copies[1].x == 6 && literal->y++ == 2 && literal->y == 3);
    EXPECT(ring.next == &ring && distance == 3 && later[1] == 9 && tentative == 0 && whole.y == 5);
    const int length = 2, table[] = {4, 5, 6};
    int sized[length];
    EXPECT(sizeof sized == 8 && table[OPAQUE(2)] == 6);
    return 0;
}

int later[] = {8, 9};

static int count_calls(void)
{
    static int calls = 10;
    return ++calls;
}

static int run_time_values(void)
{
    Pair pair = {count_calls(), 0};
    Entry entry = {.pairs = {pair, count_calls()}};
    EXPECT(entry.pairs[0].x == 11 && entry.pairs[1].x == 12 && entry.pairs[1].y == 0);
    for (int i = 0; i < 3; i++) {
        int fresh[4] = {i}, *unnamed = (int[2]){i};
        EXPECT(fresh[0] == i && fresh[3]++ == 0 && unnamed[1]++ == 0);
    }
    return 0;
}

/* These would take minutes to compile as a store for each element. */
static int long_ranges(void)
{
    enum { ROWS = 1000, COLUMNS = 500 };
    int calls = 0;
    signed char plane[ROWS][COLUMNS] = {[0 ... ROWS - 1][0 ... COLUMNS - 1] = -1, [7][8] = 9};
    struct {
        int key;
        unsigned small : 3, unset : 4;
        Pair pair;
    } rows[ROWS] = {[5].unset = 1, [2 ... ROWS - 3] = {++calls, 5, .pair = (Pair){4, 6}}};
    EXPECT(calls == 1);
    for (int r = 0; r < ROWS; r++) {
        int is_set = r >= 2 && r <= ROWS - 3;
        EXPECT(rows[r].key == is_set && rows[r].small == 5 * is_set && !rows[r].unset);
        EXPECT(rows[r].pair.y == 6 * is_set);
        for (int c = 0; c < COLUMNS; c++)
            EXPECT(plane[r][c] == (r == 7 && c == 8 ? 9 : -1));
    }
    return 0;
}

int check(void)
{
    RUN(static_forms);
    RUN(automatic_forms);
    RUN(constants);
    RUN(run_time_values);
    RUN(long_ranges);
    struct {
        int first, second;
    } old = {second : 2, first : 1};
    EXPECT(old.first == 1 && old.second == 2);
    return 0;
}
