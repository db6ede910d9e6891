#include "preprocess/expanded.h"

Test(preprocess_lexer, takes_the_longest_token)
{
    ASSERT_EXPANDS("a+++b<<=c->d...e..f", "a ++ + b <<= c -> d ... e . . f");
    ASSERT_EXPANDS("1e+5+0x1p-3f-.5.e 0xe+1", "1e+5 + 0x1p-3f - .5.e 0xe+1");
    ASSERT_EXPANDS("L'\\''u8\"a\\\"//\"u x", "L'\\'' u8\"a\\\"//\" u x");
}

Test(preprocess_lexer, tells_the_kinds_apart)
{
    Run run = {.text = "größe 1 'a' \"a\" + @ “"};
    expanded(&run);
    TokenKind kinds[] = {TOKEN_NAME,       TOKEN_NUMBER, TOKEN_CHARACTER, TOKEN_STRING,
                         TOKEN_PUNCTUATOR, TOKEN_OTHER,  TOKEN_OTHER,     TOKEN_END};
    cr_assert_eq(run.tokens.count, COUNT_OF(kinds));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        cr_assert_eq(run.tokens.items[i].kind, kinds[i], "token %zu", i);
}

Test(preprocess_lexer, spells_digraphs_as_what_they_stand_for)
{
    ASSERT_EXPANDS("%:define J(a, b) a %:%: b\nJ(x, y)<:0:><%%>", "xy [ 0 ] { }");
}

Test(preprocess_lexer, joins_continued_lines_anywhere)
{
    ASSERT_EXPANDS("su\\\nm +\\  \n= /\\\n* c *\\\n/ 1 // c \\\n gone\n;", "sum += 1 ;");
}

Test(preprocess_lexer, gives_the_same_tokens_and_places_however_the_file_was_saved)
{
    const char *sources[] = {
        "#define N \\\n 4\nint a[N]; // c\n  int b;\n",
        "#define N \\\r\n 4\r\nint a[N]; // c\r\n  int b;\r\n",
        "#define N \\\r 4\rint a[N]; // c\r  int b;",
        "\xef\xbb\xbf#define N \\\n 4\nint a[N]; // \xff\xe9'\x01\n  int b; // no end",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Run run = {.text = sources[i]};
        cr_assert_str_eq(expanded(&run), "int a [ 4 ] ; int b ;");
        Loc b = run.tokens.items[7].loc;
        cr_assert(b.line == 4 && b.column == 7, "source %zu: %u:%u", i, b.line, b.column);
    }
}

Test(preprocess_lexer, allows_a_nul_byte_only_in_a_comment)
{
    const char in_comments[] = "a /* \0 */ b // \0\nc";
    cr_assert_str_eq(expanded(&(Run){.text = in_comments, .size = sizeof in_comments - 1}),
                     "a b c");
    const char utf16[] = "\xff\xfei\0n\0t\0";
    ASSERT_CONTAINS(
        refusal(&(Run){.text = utf16, .size = sizeof utf16 - 1}),
        "k.c:1:4: error: NUL byte in the source; if the file is UTF-16, save it as UTF-8");
}

Test(preprocess_lexer, reports_what_is_left_open)
{
    ASSERT_REFUSED("a\n b /* c\n", "k.c:2:4: error: unterminated comment");
    ASSERT_REFUSED("a \"b\nc\"", "k.c:1:3: error: missing closing \"");
    ASSERT_EXPANDS("#if 0\nit isn't C\n#endif\na", "a");
}

Test(preprocess_lexer, accepts_an_empty_file)
{
    ASSERT_EXPANDS("", "");
    ASSERT_EXPANDS("#", "");
}
