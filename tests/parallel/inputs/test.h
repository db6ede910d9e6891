/* Each program here defines `run`, which main.c calls with several sizes. What it shows must not
 * depend on the compiler or on the number of threads. */
#include <omp.h>
#include <stdint.h>

enum { MOST = 100003 };

extern int32_t ints[MOST]; /* from -1000 to 1000 */
extern float reals[MOST];  /* of many sizes, so that their order shows in a sum */

void run(long n);
void show(const char *what, int line, long long value);
void show_real(const char *what, int line, double value);

#define SHOW(x) show(#x, __LINE__, x)
#define SHOW_REAL(x) show_real(#x, __LINE__, x)
#define OMP(...) _Pragma(TEXT(omp __VA_ARGS__))
#define TEXT(...) #__VA_ARGS__
