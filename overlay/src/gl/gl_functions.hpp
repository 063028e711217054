// The OpenGL functions that the overlay calls, in tables. `GlBufferFunctions table{window}` looks a
// table's functions up in the current context. `table.find.has_all` then says if it found them all.
#pragma once

#include "gl/gl_constants.hpp"
#include "host/window.hpp"

namespace perfring::detail {

template <class Result, class... Arguments>
#if defined(_WIN32)
using GlFunction = Result(__stdcall*)(Arguments...);
#else
using GlFunction = Result (*)(Arguments...);
#endif

struct GlLoader {
    /// It converts to the type of the table's member.
    struct Address {
        void* value;
        template <class Function>
        operator Function*() const noexcept {
            return reinterpret_cast<Function*>(value);
        }
    };

    GlLoader(const HostWindow& host) noexcept : window(host) {}
    Address operator()(const char* name) noexcept {
        void* const address = has_all ? window.find_gl_function(name) : nullptr;
        has_all = address != nullptr;
        return {address};
    }

    const HostWindow& window;
    bool has_all = window.current_gl().context != nullptr;
};

struct GlStateFunctions {
    GlLoader find;
    GlFunction<const char*, GLenum> get_string = find("glGetString");
    GlFunction<void, GLenum, GLint*> get_integers = find("glGetIntegerv");
    GlFunction<void, GLenum, GLuint, GLboolean*> get_indexed = find("glGetBooleani_v");
    GlFunction<GLboolean, GLenum> is_enabled = find("glIsEnabled");
    GlFunction<void, GLenum> enable = find("glEnable");
    GlFunction<void, GLenum> disable = find("glDisable");
    GlFunction<void, GLuint, GLboolean, GLboolean, GLboolean, GLboolean> colour_mask =
        find("glColorMaski");
    GlFunction<void, GLenum, GLint> pixel_store = find("glPixelStorei");
    GlFunction<void, GLint, GLint, GLsizei, GLsizei> scissor = find("glScissor");
    GlFunction<void, GLenum, GLint, const float*> clear = find("glClearBufferfv");
    GlFunction<void> flush = find("glFlush");
    GlFunction<void> finish = find("glFinish");
};

struct GlBufferFunctions {
    GlLoader find;
    GlFunction<void, GLsizei, GLuint*> generate = find("glGenBuffers");
    GlFunction<void, GLsizei, const GLuint*> destroy = find("glDeleteBuffers");
    GlFunction<void, GLenum, GLuint> bind = find("glBindBuffer");
    GlFunction<void, GLenum, GLsizeiptr, const void*, GLenum> set_data = find("glBufferData");
    GlFunction<const std::uint8_t*, GLenum, GLsizeiptr, GLsizeiptr, GLenum> map =
        find("glMapBufferRange");
    GlFunction<GLboolean, GLenum> unmap = find("glUnmapBuffer");
    GlFunction<void, GLenum, GLuint> bind_framebuffer = find("glBindFramebuffer");
    GlFunction<void, GLenum> read_buffer = find("glReadBuffer");
    GlFunction<void, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void*> read_pixels =
        find("glReadPixels");
};

struct GlFramebufferFunctions {
    GlLoader find;
    GlFunction<void, GLsizei, GLuint*> generate = find("glGenFramebuffers");
    GlFunction<void, GLsizei, const GLuint*> destroy = find("glDeleteFramebuffers");
    GlFunction<void, GLenum, GLenum, GLenum, GLuint, GLint> attach = find("glFramebufferTexture2D");
    GlFunction<void, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLenum, GLenum> blit =
        find("glBlitFramebuffer");
};

struct GlQueryFunctions {
    GlLoader find;
    GlFunction<void, GLsizei, GLuint*> generate = find("glGenQueries");
    GlFunction<void, GLsizei, const GLuint*> destroy = find("glDeleteQueries");
    GlFunction<void, GLuint, GLenum> counter = find("glQueryCounter");
    GlFunction<void, GLuint, GLenum, std::uint64_t*> get = find("glGetQueryObjectui64v");
    GlFunction<void, GLenum, std::uint64_t*> get_time = find("glGetInteger64v");
    GlFunction<void*, GLenum, GLenum> make_fence = find("glFenceSync");
    GlFunction<GLenum, void*, GLenum, std::uint64_t> wait_for_fence = find("glClientWaitSync");
    GlFunction<void, void*> destroy_fence = find("glDeleteSync");
};

struct GlTextureFunctions {
    GlLoader find;
    GlFunction<void, GLsizei, GLuint*> generate = find("glGenTextures");
    GlFunction<void, GLsizei, const GLuint*> destroy = find("glDeleteTextures");
    GlFunction<void, GLenum, GLuint> bind = find("glBindTexture");
    GlFunction<GLboolean, GLuint> exists = find("glIsTexture");
    GlFunction<void, GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, const void*>
        set_image = find("glTexImage2D");
    GlFunction<void, GLenum, GLint, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, const void*>
        set_part = find("glTexSubImage2D");
    GlFunction<void, GLenum, GLenum, GLint> set = find("glTexParameteri");
    GlFunction<void, GLenum, GLint, GLenum, GLint*> get = find("glGetTexLevelParameteriv");
};

struct GlShaderFunctions {
    GlLoader find;
    GlFunction<GLuint, GLenum> create = find("glCreateShader");
    GlFunction<void, GLuint, GLsizei, const char* const*, const GLint*> set_source =
        find("glShaderSource");
    GlFunction<void, GLuint> compile = find("glCompileShader");
    GlFunction<void, GLuint> destroy = find("glDeleteShader");
    GlFunction<GLuint> create_program = find("glCreateProgram");
    GlFunction<void, GLuint, GLuint> attach = find("glAttachShader");
    GlFunction<void, GLuint, GLuint, const char*> bind_attribute = find("glBindAttribLocation");
    GlFunction<void, GLuint> link_program = find("glLinkProgram");
    GlFunction<void, GLuint, GLenum, GLint*> get_program = find("glGetProgramiv");
    GlFunction<GLboolean, GLuint> is_program = find("glIsProgram");
    GlFunction<void, GLuint> use_program = find("glUseProgram");
    GlFunction<void, GLuint> delete_program = find("glDeleteProgram");
    GlFunction<GLint, GLuint, const char*> find_uniform = find("glGetUniformLocation");
    GlFunction<void, GLint, float, float, float, float> set_uniform = find("glUniform4f");
};

struct GlDrawFunctions {
    GlLoader find;
    GlFunction<void, GLsizei, GLuint*> gen_arrays = find("glGenVertexArrays");
    GlFunction<void, GLsizei, const GLuint*> delete_arrays = find("glDeleteVertexArrays");
    GlFunction<void, GLuint> bind_array = find("glBindVertexArray");
    GlFunction<void, GLuint> enable_attribute = find("glEnableVertexAttribArray");
    GlFunction<void, GLuint, GLint, GLenum, GLboolean, GLsizei, const void*> point_attribute =
        find("glVertexAttribPointer");
    GlFunction<void, GLenum> active_texture = find("glActiveTexture");
    GlFunction<void, GLenum, GLenum, GLenum, GLenum> blend_function = find("glBlendFuncSeparate");
    GlFunction<void, GLenum, GLenum> blend_equation = find("glBlendEquationSeparate");
    GlFunction<void, GLint, GLint, GLsizei, GLsizei> viewport = find("glViewport");
    GlFunction<void, GLenum, GLsizei, GLenum, const void*> elements = find("glDrawElements");
    GlFunction<void, GLenum, GLuint> enable_for = find("glEnablei");
    GlFunction<void, GLenum, GLuint> disable_for = find("glDisablei");
    /// These came after OpenGL 3.0 or are not in OpenGL ES, so their user looks them up if it can.
    GlFunction<void, GLenum, GLenum> polygon_mode = nullptr;
    GlFunction<void, GLuint, GLuint> bind_sampler = nullptr;
    GlFunction<void, GLuint, GLenum, GLenum, GLenum, GLenum> blend_function_for = nullptr;
    GlFunction<void, GLuint, GLenum, GLenum> blend_equation_for = nullptr;
};

} // namespace perfring::detail
