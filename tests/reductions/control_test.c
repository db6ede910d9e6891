/* Loops whose control flow is no chain of tests: flags that end them, and tangled conditions. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 150, SAMPLE = 2 };

/* Each leaves its results in `s` and `i`. */
static const Spelling loops[] = {
    {"flag_tested_last", "int found = 0;\n"
                         "for (; i < size && !found; i++) if (x[i] == 3) found = 1;\ns = found;"},
    {"flag_tested_first",
     "_Bool done = 0;\n"
     "while (!done && i < size) { if (x[i] == 3) done = 1; else s += x[i]; i++; }"},
    {"flag_alone", "_Bool stop = 0;\nwhile (!stop) if (i < size) s += x[i++]; else stop = 1;"},
    {"flag_that_goes_on", "int more = 1;\n"
                          "for (; more && i < size; i++) { s ^= y[i]; if (x[i] == 3) more = 0; }"},
    {"shared_arm", "for (; i < size; i++) {\nint hit = 0;\n"
                   "if (x[i] & 1) { if (y[i] & 6) hit = 1; }\n"
                   "else if (x[i] & 2) { if (y[i] & 8) hit = 1; }\nif (hit) s++;\n}"},
    {"by_gotos", "for (; i < size; i++) {\nif (x[i] & 1) goto odd;\nif (y[i] & 1) goto both;\n"
                 "s += 3;\ncontinue;\nodd: s -= y[i];\nif (x[i] & 4) continue;\n"
                 "both: s += x[i] / (y[i] % 8 + 8);\n}"},
    {"storing_arms", "for (; i < size; i++) {\nif (x[i] & 1) { if (x[i] & 2) goto put; }\n"
                     "else if (x[i] & 4) goto put;\nelse s++;\ncontinue;\nput: y[i] = x[i];\n}"},
    {"carry_by_test", "uint32_t c = 9;\nfor (; i < size; i++) {\nc += (uint16_t)y[i];\nif (c > "
                      "0xffff) c -= 0xffff;\n}\ns = c;"},
    {"carry_by_builtin",
     "uint32_t c = 9;\nfor (; i < size; i++) {\nint over = __builtin_add_overflow(c, "
     "(uint32_t)y[i] << 22, &c);\nc += over;\n}\ns = c;"},
    {"guarded_invariant", "for (; i < size; i++) if (x[i] == 3) s += y[size - 1];"},
    {"guarded_pairs", "for (; i < size / 2; i++) if (x[i] & 1) s += y[2 * i] ^ y[2 * i + 1];"},
    {"guarded_triples", "for (; i < size / 3; i++) if (x[i] & 2) { s += y[3 * i] ^ y[3 * i + 2]; "
                        "if (x[i] & 1) s += y[3 * i + 1]; }"},
    {"compensated", "$U c = 0, t = 0;\nfor (; i < size; i++) {\n$U v = x[i], u = t + v;\n"
                    "c += t >= v ? (t - u) + v : (v - u) + t;\nt = u;\n}\ns = t + c;"},
};

Test(control_flow, is_vectorised_and_right)
{
    Batch *batch = batch_new("--fp=exact");
    const Buffer *buffers = (Buffer[]){{"x", .values = VALUES_SMALL, .length = 1, .step = 1},
                                       {"y", .length = 1, .step = 1, .written = true},
                                       {"out", U64, .length = 2, .written = true},
                                       {0}};
    batch_add_spellings(batch, (Spellings){loops, COUNT_OF(loops), 1 << U8 | 1 << I16 | 1 << U32,
                                           .typed = 2, "uint64_t s = 0;\nlong i = 0;",
                                           "out[0] = s;\nout[1] = i;", .buffers = buffers});
    batch->longest = LONGEST;
    batch_check_everywhere(batch, SAMPLE);
}
