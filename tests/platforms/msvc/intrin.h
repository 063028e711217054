/* Clang's header of this name clashes with MinGW's windows.h. These are what perfring and its
 * libraries use. */
#pragma once

extern "C" {
void __cpuid(int registers[4], int leaf);
unsigned long long __rdtsc();
void* _ReturnAddress();
}
