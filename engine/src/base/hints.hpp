// Hints to the optimiser, in each compiler's words. Write them as attributes:
// [[PERFRING_NOINLINE]].
#pragma once

#if defined(__GNUC__) || defined(__clang__)
#define PERFRING_NOINLINE gnu::noinline
#define PERFRING_ALWAYS_INLINE gnu::always_inline
#define PERFRING_FLATTEN gnu::flatten
#define PERFRING_COLD gnu::cold
#define PERFRING_NO_THREAD_SANITIZER gnu::no_sanitize_thread
#else
#define PERFRING_NOINLINE msvc::noinline
#define PERFRING_ALWAYS_INLINE msvc::forceinline
#define PERFRING_FLATTEN msvc::flatten
#define PERFRING_COLD
#define PERFRING_NO_THREAD_SANITIZER
#endif
