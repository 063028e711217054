// OpenGL 3.3. Windows exports only version 1.1, so there the rest are pointers to be looked up.
#pragma once

#if !defined(_WIN32)
#define GL_GLEXT_PROTOTYPES
#endif
#include <SDL.h>
#include <SDL_opengl.h>

#if defined(_WIN32)
// clang-format off
#define DEMO_GL_FUNCTIONS(EACH) \
    EACH(PFNGLATTACHSHADERPROC, glAttachShader) \
    EACH(PFNGLBINDBUFFERPROC, glBindBuffer) \
    EACH(PFNGLBINDVERTEXARRAYPROC, glBindVertexArray) \
    EACH(PFNGLBUFFERDATAPROC, glBufferData) \
    EACH(PFNGLCOMPILESHADERPROC, glCompileShader) \
    EACH(PFNGLCREATEPROGRAMPROC, glCreateProgram) \
    EACH(PFNGLCREATESHADERPROC, glCreateShader) \
    EACH(PFNGLDELETEPROGRAMPROC, glDeleteProgram) \
    EACH(PFNGLDELETESHADERPROC, glDeleteShader) \
    EACH(PFNGLENABLEVERTEXATTRIBARRAYPROC, glEnableVertexAttribArray) \
    EACH(PFNGLGENBUFFERSPROC, glGenBuffers) \
    EACH(PFNGLGENVERTEXARRAYSPROC, glGenVertexArrays) \
    EACH(PFNGLGETPROGRAMINFOLOGPROC, glGetProgramInfoLog) \
    EACH(PFNGLGETPROGRAMIVPROC, glGetProgramiv) \
    EACH(PFNGLGETSHADERINFOLOGPROC, glGetShaderInfoLog) \
    EACH(PFNGLGETSHADERIVPROC, glGetShaderiv) \
    EACH(PFNGLGETUNIFORMLOCATIONPROC, glGetUniformLocation) \
    EACH(PFNGLLINKPROGRAMPROC, glLinkProgram) \
    EACH(PFNGLSHADERSOURCEPROC, glShaderSource) \
    EACH(PFNGLUNIFORM4FPROC, glUniform4f) \
    EACH(PFNGLUNIFORMMATRIX4FVPROC, glUniformMatrix4fv) \
    EACH(PFNGLUSEPROGRAMPROC, glUseProgram) \
    EACH(PFNGLVERTEXATTRIBPOINTERPROC, glVertexAttribPointer)
// clang-format on
#define DEMO_DECLARE(Type, name) inline Type name = nullptr;
DEMO_GL_FUNCTIONS(DEMO_DECLARE)
#undef DEMO_DECLARE
#endif

namespace demo {

/// Call it once there is a context.
inline void load_opengl() noexcept {
#if defined(_WIN32)
#define DEMO_LOAD(Type, name) name = reinterpret_cast<Type>(SDL_GL_GetProcAddress(#name));
    DEMO_GL_FUNCTIONS(DEMO_LOAD)
#undef DEMO_LOAD
#endif
}

} // namespace demo
