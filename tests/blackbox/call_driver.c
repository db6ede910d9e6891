/* Calls two builds of each kernel on the same data at the same addresses, and compares them.
 *
 *     call_driver REFERENCE.so TESTED.so < calls
 *
 * call_plans.py writes the calls. Each gets one line of output: "same", "discarded", "skipped" if
 * its kernel has failed already, or what went wrong. */
#include <dlfcn.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

enum {
    MAX_BUFFERS = 64,
    MAX_ARGUMENTS = 128,
    MAX_FIELDS = 7,
    SLOT = 32 << 20, /* The room for one buffer, with as much unmapped on each side. */
    MARGIN = 512,    /* The bytes on each side of a buffer that must not change. */
    CPU_SECONDS = 2,
};

typedef enum { TIES, MODEST, SPIKES, RISING, FALLING, BITS, EXTREMES, TOP, FACTORS } Fill;

typedef struct {
    char layout[MAX_FIELDS + 1]; /* A letter for each field, as in Python's struct module. */
    long count, fill, special, gap, at_end;
    long offsets[MAX_FIELDS], stride;
    unsigned char *start, *low, *high; /* The buffer with its margins is [low, high). */
} Buffer;

typedef void Trampoline(void *function, const long *arguments, void *result);

typedef struct {
    char name[32], returns[2];
    long seed, exact_data, loose_zeros, trimmed, buffer_count, argument_count;
    Buffer buffers[MAX_BUFFERS];
    long buffer_of[MAX_ARGUMENTS], values[MAX_ARGUMENTS];
    Trampoline *trampoline;
} Call;

static unsigned char *slots[MAX_BUFFERS], *inputs[MAX_BUFFERS], *expected[MAX_BUFFERS];
static sigjmp_buf escape;
static volatile sig_atomic_t in_kernel;

/* A sum is exact in any order if its terms are multiples of a grain and their magnitudes add up to
 * under 2^24 grains. A product is if its factors are powers of two whose exponents stay in range.
 * The reference reports both here, and all of a call's sums share one account. */
static double magnitude, grain, exponents;

double note_term(double x)
{
    if (isfinite(x)) {
        magnitude += fabs(x);
        while (grain > 0x1p-30 && x / grain != rint(x / grain))
            grain /= 2;
    }
    return x;
}

double note_factor(double x)
{
    int exponent;
    if (isfinite(x) && x != 0)
        exponents += fabs(frexp(x, &exponent)) == 0.5 ? abs(exponent - 1) : INFINITY;
    return x;
}

static bool exact_in_any_order(void)
{
    /* Two bits are left for first values, which are not reported. */
    return !fetestexcept(FE_INEXACT) && magnitude < 0x1p22 * grain && exponents < 100;
}

static void die(const char *message)
{
    fprintf(stderr, "call_driver: %s\n", message);
    exit(2);
}

/* SplitMix64's finaliser. An element depends on its position alone, so trimming changes none. */
static uint64_t hash(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static long size_of(char code)
{
    switch (code) {
    case '?':
    case 'b':
    case 'B':
        return 1;
    case 'h':
    case 'H':
        return 2;
    case 'i':
    case 'I':
    case 'f':
        return 4;
    default:
        return 8;
    }
}

/* `r` is random for each element, and `style` for each buffer. */
static int64_t integer_element(Fill fill, int bits, long i, uint64_t r, uint64_t style)
{
    uint64_t sign = (uint64_t)1 << (bits - 1);
    switch (fill) {
    case TIES:
        return (int64_t)(r % 5) - (style & 1 ? 2 : 0);
    case MODEST:
        return (int64_t)(r % 128) - (style & 1 ? 64 : 0);
    case SPIKES:
        return r & ((16 << style % 6) - 1) ? (style >> 8) % 4 != 0 : (int64_t)(r >> 59) - 12;
    case RISING:
        return (i >> style % 4) - 9;
    case FALLING:
        return 90 - (i >> style % 4);
    case EXTREMES:
        return (int64_t)((r & 1 ? sign : 0) + (r >> 8) % 3 - 1);
    case TOP:
        return (int64_t)((style & 1 ? sign : 0) - (style % 8 != 1));
    default:
        return (int64_t)r;
    }
}

static double float_element(const Call *call, const Buffer *b, bool single, long i, uint64_t r,
                            uint64_t style)
{
    static const double specials[] = {NAN, NAN, NAN, INFINITY, -INFINITY, -0.0, -0.0, 0};
    double sign = r >> 63 ? -1 : 1;
    if (b->special && (r >> 16 & ((4 << (style >> 16) % 8) - 1)) == 0)
        return specials[r >> 40 & 7];
    if (b->fill == FACTORS && !call->exact_data)
        return sign * (0.9 + (double)(r % 1000) / 5000);
    if (b->fill == FACTORS)
        return r % 512 >> style % 6 ? sign : r >> 62 & 1 ? 2 : 0.5;
    if (b->fill == TIES && style & 2)
        return r % 4 ? sign * 0.0 : style & 4 ? 1 : -1;
    if (b->fill < BITS) {
        int64_t x = integer_element((Fill)b->fill, 32, i, r, style);
        return (double)(call->exact_data ? x % 32 : x);
    }
    if (call->exact_data)
        return sign * (double)(r % 9);
    if (b->fill == EXTREMES) {
        const double ends[] = {single ? FLT_MAX : DBL_MAX, single ? FLT_MIN : DBL_MIN,
                               single ? FLT_TRUE_MIN : DBL_TRUE_MIN, 1};
        return sign * ends[r % 64 < 3 ? r % 64 : 3];
    }
    return (double)(int64_t)r * 0x1p-63 * (b->fill == TOP ? 1 << r % 24 : 3);
}

static void fill_field(const Call *call, const Buffer *b, int field, uint64_t style)
{
    char code = b->layout[field];
    long size = size_of(code);
    for (long i = 0; i < b->count; i++) {
        unsigned char *at = b->start + i * b->stride + b->offsets[field];
        uint64_t r = hash(style + (uint64_t)i * 0x9e3779b97f4a7c15);
        if (code == 'f') {
            *(float *)at = (float)float_element(call, b, true, i, r, style);
        } else if (code == 'd') {
            *(double *)at = float_element(call, b, false, i, r, style);
        } else {
            int64_t x = integer_element((Fill)b->fill, (int)size * 8, i, r, style);
            x = code == '?' ? x & 1 : x;
            for (long k = 0; k < size; k++)
                at[k] = (unsigned char)((uint64_t)x >> 8 * k);
        }
    }
}

static unsigned char *map_slot(void)
{
    unsigned char *area =
        mmap(NULL, 3L * SLOT, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (area == MAP_FAILED || mprotect(area + SLOT, SLOT, PROT_READ | PROT_WRITE))
        die("out of memory");
    return area + SLOT;
}

static void place_buffer(Call *call, long k)
{
    Buffer *b = &call->buffers[k];
    if (!slots[k]) {
        slots[k] = map_slot();
        inputs[k] = map_slot();
        expected[k] = map_slot();
    }
    long bytes = b->count * b->stride, gap = b->gap * b->stride;
    if (bytes + gap + MARGIN > SLOT)
        die("a buffer is too long");
    long near = gap < MARGIN ? gap : MARGIN;
    b->start = slots[k] + (b->at_end ? SLOT - gap - bytes : gap);
    b->low = b->start - (b->at_end ? MARGIN : near);
    b->high = b->start + bytes + (b->at_end ? near : MARGIN);
    memset(b->low, 0x5a, b->high - b->low);
    for (int field = 0; b->layout[field]; field++)
        fill_field(call, b, field, hash(call->seed + k * 8 + field));
    memcpy(inputs[k], b->low, b->high - b->low);
}

static void on_signal(int number)
{
    if (in_kernel)
        siglongjmp(escape, number);
    signal(number, SIG_DFL);
    raise(number);
}

/* Runs a function on the inputs. Returns the signal that stopped it, or 0. */
static int invoke(const Call *call, void *function, uint64_t *result)
{
    long arguments[MAX_ARGUMENTS];
    for (long k = 0; k < call->buffer_count; k++) {
        const Buffer *b = &call->buffers[k];
        memcpy(b->low, inputs[k], b->high - b->low);
    }
    for (long k = 0; k < call->argument_count; k++) {
        arguments[k] = call->values[k];
        if (call->buffer_of[k] >= 0) {
            const Buffer *b = &call->buffers[call->buffer_of[k]];
            arguments[k] = (long)(b->start + call->values[k] * b->stride);
        }
    }
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS}, NULL);
    *result = 0;
    magnitude = exponents = 0;
    grain = 1;
    feclearexcept(FE_ALL_EXCEPT);
    int number = sigsetjmp(escape, 0);
    if (!number) {
        in_kernel = true;
        call->trampoline(function, arguments, result);
    }
    in_kernel = false;
    return number;
}

/* Finds the shortest buffer on which the reference does not fault, so that the unmapped page comes
 * right after an early exit or the last element that a condition lets through. */
static void trim(Call *call, void *reference)
{
    Buffer *b = &call->buffers[call->trimmed];
    long low = 0, high = b->count;
    while (low < high) {
        uint64_t result;
        b->count = (low + high) / 2;
        place_buffer(call, call->trimmed);
        if (invoke(call, reference, &result) == SIGSEGV)
            low = b->count + 1;
        else
            high = b->count;
    }
    b->count = high;
    place_buffer(call, call->trimmed);
}

static double read_float(char code, const void *at)
{
    float single;
    double value;
    if (code == 'f') {
        memcpy(&single, at, sizeof single);
        return single;
    }
    memcpy(&value, at, sizeof value);
    return value;
}

/* Prints the difference, if there is one that the manual does not allow. */
static bool differs(const Call *call, char code, const void *want, const void *got)
{
    if (memcmp(want, got, size_of(code)) == 0)
        return false;
    if (code == 'f' || code == 'd') {
        double x = read_float(code, want), y = read_float(code, got);
        if ((isnan(x) && isnan(y)) || (call->loose_zeros && x == y))
            return false;
        printf("wrong answer: %.17g instead of %.17g", y, x);
        return true;
    }
    unsigned long x = 0, y = 0;
    memcpy(&x, want, size_of(code));
    memcpy(&y, got, size_of(code));
    printf("wrong answer: %#lx instead of %#lx", y, x);
    return true;
}

static bool buffer_differs(const Call *call, long k)
{
    const Buffer *b = &call->buffers[k];
    if (memcmp(expected[k], b->low, b->high - b->low) == 0)
        return false;
    for (long i = 0; i < b->count; i++) {
        for (int field = 0; b->layout[field]; field++) {
            unsigned char *got = b->start + i * b->stride + b->offsets[field];
            const unsigned char *want = expected[k] + (got - b->low);
            if (differs(call, b->layout[field], want, got)) {
                printf(" in buffer%ld[%ld], field %d\n", k, i, field);
                return true;
            }
            memcpy(got, want, size_of(b->layout[field]));
        }
    }
    if (memcmp(expected[k], b->low, b->high - b->low) == 0)
        return false;
    printf("a write beside buffer%ld or to its padding\n", k);
    return true;
}

/* Prints the verdict. Returns false for a failure. */
static bool judge(Call *call, void *reference, void *tested)
{
    uint64_t want, got;
    for (long k = 0; k < call->buffer_count; k++)
        place_buffer(call, k);
    if (call->trimmed >= 0)
        trim(call, reference);
    int number = invoke(call, reference, &want);
    /* UBSan's trap is SIGILL on x86-64 and SIGTRAP on AArch64. */
    if (number == SIGILL || number == SIGTRAP ||
        (!number && call->exact_data && !exact_in_any_order())) {
        puts("discarded");
        return true;
    }
    if (number) {
        printf("the reference stopped (a fault of the tester): %s\n", strsignal(number));
        return false;
    }
    for (long k = 0; k < call->buffer_count; k++) {
        const Buffer *b = &call->buffers[k];
        memcpy(expected[k], b->low, b->high - b->low);
    }
    number = invoke(call, tested, &got);
    if (number) {
        printf("%s: %s\n", number == SIGVTALRM ? "hang" : "crash", strsignal(number));
        return false;
    }
    if (differs(call, call->returns[0], &want, &got)) {
        puts(" returned");
        return false;
    }
    for (long k = 0; k < call->buffer_count; k++)
        if (buffer_differs(call, k))
            return false;
    puts("same");
    return true;
}

static void read_buffer(Buffer *b)
{
    if (scanf("%7s %ld %ld %ld %ld %ld", b->layout, &b->count, &b->fill, &b->special, &b->gap,
              &b->at_end) != 6)
        die("a malformed buffer");
    long end = 0, alignment = 1;
    for (int field = 0; b->layout[field]; field++) {
        long size = size_of(b->layout[field]);
        b->offsets[field] = (end + size - 1) & -size;
        end = b->offsets[field] + size;
        alignment = size > alignment ? size : alignment;
    }
    b->stride = (end + alignment - 1) & -alignment;
}

static bool read_call(Call *call)
{
    int words = scanf("%31s %1s %ld %ld %ld %ld %ld %ld", call->name, call->returns, &call->seed,
                      &call->exact_data, &call->loose_zeros, &call->trimmed, &call->buffer_count,
                      &call->argument_count);
    if (words == EOF)
        return false;
    if (words != 8 || call->buffer_count > MAX_BUFFERS || call->argument_count > MAX_ARGUMENTS)
        die("a malformed call");
    for (long k = 0; k < call->buffer_count; k++)
        read_buffer(&call->buffers[k]);
    for (long k = 0; k < call->argument_count; k++)
        if (scanf("%ld %ld", &call->buffer_of[k], &call->values[k]) != 2)
            die("a malformed argument");
    return true;
}

static void catch_signals(void)
{
    static char stack[1 << 17];
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT, SIGVTALRM};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        sigaction(numbers[k], &action, NULL);
}

static void *found(void *handle)
{
    if (!handle)
        die(dlerror());
    return handle;
}

int main(int argc, char **argv)
{
    static Call call;
    char failed[sizeof call.name] = "", trampoline[sizeof call.name + 8];
    if (argc != 3)
        die("usage: call_driver REFERENCE.so TESTED.so < calls");
    void *reference = found(dlopen(argv[1], RTLD_NOW)), *tested = found(dlopen(argv[2], RTLD_NOW));
    catch_signals();
    while (read_call(&call)) {
        snprintf(trampoline, sizeof trampoline, "call_%s", call.name);
        call.trampoline = (Trampoline *)found(dlsym(reference, trampoline));
        if (strcmp(failed, call.name) == 0)
            puts("skipped");
        else if (!judge(&call, found(dlsym(reference, call.name)), found(dlsym(tested, call.name))))
            memcpy(failed, call.name, sizeof failed);
    }
    return 0;
}
