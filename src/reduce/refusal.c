#include "reduce/refusal.h"

static const struct {
    const char *reason, *remedy;
} texts[] = {
#define REFUSAL(name, reason, remedy) [REFUSAL_##name] = {reason, remedy},
    REFUSALS(REFUSAL)
#undef REFUSAL
};

bool refuse(Refusal *refusal, RefusalCode code, Loc loc)
{
    if (refusal->code == REFUSAL_NONE)
        *refusal = (Refusal){code, loc};
    return false;
}

const char *refusal_reason(RefusalCode code)
{
    return texts[code].reason;
}

const char *refusal_remedy(RefusalCode code)
{
    return texts[code].remedy;
}
