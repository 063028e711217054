// Catch2 3 has a library for this, and so have some packages of 2.
#if !defined(HAS_CATCH_MAIN)
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif
