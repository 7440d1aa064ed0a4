// Internal invariants. A failed check is a bug in Shoal, never in the program it runs.
#pragma once

#define SHOAL_INLINE [[gnu::always_inline]] inline
#define SHOAL_COLD [[gnu::cold, gnu::noinline]]
// Before a return statement, whose call must then be a jump.
#define SHOAL_TAIL_CALL __attribute__((musttail))

namespace shoal {
[[noreturn]] SHOAL_COLD void fail_check(const char* what, const char* file, int line);
}

// Holds in every build.
#define SHOAL_CHECK(condition) \
  (__builtin_expect(!(condition), 0) ? ::shoal::fail_check(#condition, __FILE__, __LINE__) : void())

// For hot paths: tested only in builds without NDEBUG.
#ifdef NDEBUG
#define SHOAL_ASSERT(condition) (false ? static_cast<void>(condition) : void())
#else
#define SHOAL_ASSERT(condition) SHOAL_CHECK(condition)
#endif

#define SHOAL_UNREACHABLE() ::shoal::fail_check("unreachable", __FILE__, __LINE__)
