#pragma once

#include <stdint.h>

#define imaxabs(x) __builtin_labs(x)
