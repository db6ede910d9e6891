/* Reduces an array that is spread over MPI ranks, with a kernel's own combiner as the MPI_Op.
 *
 *     mpicc mpi.c $(pkg-config --cflags --libs foldjit) -o mpi && mpirun -n 3 ./mpi */
#include <foldjit.h>
#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 300000 };

typedef struct {
    double sum;
    long largest_at;
} Summary;

/* `first` is the place of x[0] in the whole array. */
static const char source[] = "#include <math.h>\n"
                             "typedef struct { double sum; long largest_at; } Summary;\n"
                             "Summary summary(const float *x, long n, long first) {\n"
                             "    Summary s = {0, -1};\n"
                             "    float largest = -INFINITY;\n"
                             "    for (long i = 0; i < n; i++) {\n"
                             "        s.sum += x[i];\n"
                             "        if (x[i] > largest) {\n"
                             "            largest = x[i];\n"
                             "            s.largest_at = first + i;\n"
                             "        }\n"
                             "    }\n"
                             "    return s;\n"
                             "}\n";

typedef size_t StateSize(void);
typedef void Init(void *state);
typedef void Accumulate(void *state, long begin, long end, const float *x, long n, long first);
typedef void Combine(void *state, const void *later);
typedef Summary Finish(const void *state, const float *x, long n, long first);

/* An MPI_Op is given no context. */
static Combine *combine;
static size_t state_size;

/* MPI wants the result in the later state, and the kernel leaves it in the earlier one. */
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the types */
static void combine_states(void *earlier, void *later, int *count, MPI_Datatype *type)
{
    (void)type;
    char merged[state_size];
    for (size_t offset = 0; offset < (size_t)*count * state_size; offset += state_size) {
        memcpy(merged, (char *)earlier + offset, state_size);
        combine(merged, (char *)later + offset);
        memcpy((char *)later + offset, merged, state_size);
    }
}

static void reduce_to_first_rank(const void *own, void *all)
{
    MPI_Datatype type;
    MPI_Op op;
    MPI_Type_contiguous((int)state_size, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    /* Not commutative: of two equal maxima, the earlier one must win. */
    MPI_Op_create(combine_states, 0, &op);
    MPI_Reduce(own, all, 1, type, op, 0, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}

static void summarise(const fj_module *module, long rank, long ranks)
{
    static float x[LENGTH];
    long first = LENGTH * rank / ranks, n = LENGTH * (rank + 1) / ranks - first;
    for (long i = 0; i < n; i++)
        x[i] = (float)((first + i + 1) % 70001) / 4;

    combine = (Combine *)fj_module_function(module, "summary_combine");
    state_size = ((StateSize *)fj_module_function(module, "summary_state_size"))();
    char own[state_size], all[state_size];
    ((Init *)fj_module_function(module, "summary_init"))(own);
    ((Accumulate *)fj_module_function(module, "summary_accumulate"))(own, 0, n, x, n, first);
    reduce_to_first_rank(own, all);
    if (rank > 0)
        return;
    Summary s = ((Finish *)fj_module_function(module, "summary_finish"))(all, x, n, first);
    printf("sum %.2f, largest at %ld\n", s.sum, s.largest_at);
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    fj_error *error = NULL;
    fj_engine *engine = fj_engine_new(NULL);
    const char *options[] = {"--fp=reassoc", "--mergeable=summary", NULL};
    fj_module *module = fj_compile(engine, source, options, &error);
    if (!module) {
        fputs(fj_error_message(error), stderr);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    summarise(module, rank, ranks);
    fj_module_free(module);
    fj_engine_free(engine);
    MPI_Finalize();
    return 0;
}
