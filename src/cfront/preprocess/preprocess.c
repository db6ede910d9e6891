#include "cfront/preprocess/internal.h"

static void check_token(Preprocessor *pp, PpToken token, uint32_t count)
{
    const char *quote = token.kind == TOKEN_OTHER ? strpbrk(token.text, "\"'") : NULL;
    if (quote)
        PP_FAIL(pp, token.loc, "missing closing %c", *quote);
    if (count == PP_MAX_TOKENS)
        PP_FAIL(pp, token.loc, "the source is too large once expanded: the limit is %d tokens",
                PP_MAX_TOKENS);
}

Tokens preprocess_with_dependencies(Arena *arena, const SourceFile *source, const Options *options,
                                    Dependencies *dependencies, StandIns *stand_ins)
{
    Preprocessor pp = {.arena = arena, .options = options, .dependencies = dependencies};
    pp.stand_ins = stand_ins;
    pp_list_folders(&pp);
    pp_open_text(&pp, source);
    pp_predefine(&pp);
    Tokens tokens = {0};
    for (;;) {
        PpToken token = pp_next(&pp);
        /* Done here, and not as a macro, so that it takes effect where it finally lands. */
        if (pp_is(token, "_Pragma")) {
            pp_pragma_operator(&pp, token.loc);
            continue;
        }
        check_token(&pp, token, tokens.count);
        const OpenFile *file = VEC_LAST(&pp.files);
        VEC_PUSH(arena, &tokens,
                 (Token){token.kind, token.text, token.loc, token.after_space, file->is_header,
                         file->found.is_system, pp.public_pushes & 1, pp.packing});
        if (token.kind == TOKEN_END)
            return tokens;
    }
}

Tokens preprocess(Arena *arena, const SourceFile *source, const Options *options)
{
    Dependencies unused = {0};
    return preprocess_with_dependencies(arena, source, options, &unused,
                                        &(StandIns){STAND_INS_FORBIDDEN});
}
