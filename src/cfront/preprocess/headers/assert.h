/* Each inclusion looks at NDEBUG anew. */

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())
#endif

#define static_assert _Static_assert
