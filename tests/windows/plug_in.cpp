// A DLL that takes a while to load, so that samples land inside the loader.
#include <windows.h>

// NOLINTNEXTLINE(readability-identifier-naming): the loader's name for it
extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD, void*) {
    for (volatile int step = 0; step < 20'000;) {
        step = step + 1;
    }
    return TRUE;
}
