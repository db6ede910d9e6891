/* In place of Csmith's own header, whose checksum takes far longer to compile. */
#include <limits.h>
#include <stdint.h>

#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_EXEC
#define LOG_INDEX
#define FUNC_NAME(name) (safe_##name)
#define NO_FLOAT
#include <float.h>
#include <math.h>
#include <safe_math.h>

int putchar(int);

static uint64_t checksum;

static void print_checksum(void)
{
    for (int shift = 0; shift < 64; shift += 4)
        putchar("0123456789abcdef"[checksum >> shift & 15]);
    putchar('\n');
}

#define printf(...) 0
#define platform_main_begin()
#define crc32_gentab()
#define transparent_crc(value, name, flag) (checksum = checksum * 1000003 + (uint64_t)(value))
#define platform_main_end(crc, flag) print_checksum()
