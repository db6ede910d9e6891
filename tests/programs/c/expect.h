/* For functions that return 0, or the line of the first expectation that fails. */
#define EXPECT(...)                                                                                \
    do {                                                                                           \
        if (!(__VA_ARGS__))                                                                        \
            return __LINE__;                                                                       \
    } while (0)

#define RUN(part)                                                                                  \
    do {                                                                                           \
        int line = part();                                                                         \
        if (line)                                                                                  \
            return line;                                                                           \
    } while (0)

#define HAS_TYPE(x, type) _Generic((x), type : 1, default : 0)

/* The same value, hidden from constant folding. */
#define OPAQUE(x) (*(volatile __typeof__(x) *)&(__typeof__(x)){x})
