# MinGW-w64, with its programs run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# ar has already indexed each archive, which is slow for MinGW's objects.
set(CMAKE_RANLIB true)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
include(${CMAKE_CURRENT_LIST_DIR}/portable.cmake)
# Debian's zlib for MinGW is there.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_PROJECT_perfring_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/headers_only.cmake)
