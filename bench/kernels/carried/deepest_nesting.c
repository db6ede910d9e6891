// How deeply the brackets of a text are nested.
// check: text=120:126
#include <stddef.h>

int deepest_nesting(const char *text, size_t n)
{
    int depth = 0, deepest = 0;
    for (size_t i = 0; i < n; i++) {
        depth += (text[i] == '{') - (text[i] == '}');
        if (depth > deepest)
            deepest = depth;
    }
    return deepest;
}
