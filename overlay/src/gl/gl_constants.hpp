// The types and constants of OpenGL that the overlay uses, under their standard names. They are
// here because not every system has headers for OpenGL 3, and the overlay must build without them.
#pragma once

#include <cstddef>

namespace perfring::detail {

using GLboolean = unsigned char;
using GLenum = unsigned;
using GLint = int;
using GLsizei = int;
using GLsizeiptr = std::ptrdiff_t;
using GLuint = unsigned;

// clang-format off
inline constexpr GLenum
    GL_ACTIVE_TEXTURE = 0x84E0,                      GL_ALPHA_TEST = 0x0BC0,
    GL_ALREADY_SIGNALED = 0x911A,                    GL_ARRAY_BUFFER = 0x8892,
    GL_ARRAY_BUFFER_BINDING = 0x8894,                GL_BACK = 0x0405,
    GL_BGRA = 0x80E1,                                GL_BLEND = 0x0BE2,
    GL_BLEND_DST_ALPHA = 0x80CA,                     GL_BLEND_DST_RGB = 0x80C8,
    GL_BLEND_EQUATION_ALPHA = 0x883D,                GL_BLEND_EQUATION_RGB = 0x8009,
    GL_BLEND_SRC_ALPHA = 0x80CB,                     GL_BLEND_SRC_RGB = 0x80C9,
    GL_CLIP_DISTANCE0 = 0x3000,                      GL_CLIP_ORIGIN = 0x935C,
    GL_COLOR = 0x1800,                               GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_COLOR_BUFFER_BIT = 0x4000,                    GL_COLOR_LOGIC_OP = 0x0BF2,
    GL_COLOR_WRITEMASK = 0x0C23,                     GL_CONTEXT_COMPATIBILITY_PROFILE_BIT = 0x0002,
    GL_CONTEXT_FLAGS = 0x821E,                       GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT = 0x0001,
    GL_CONTEXT_PROFILE_MASK = 0x9126,                GL_CULL_FACE = 0x0B44,
    GL_CURRENT_PROGRAM = 0x8B8D,                     GL_DEPTH_TEST = 0x0B71,
    GL_DRAW_BUFFER = 0x0C01,                         GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,            GL_ELEMENT_ARRAY_BUFFER = 0x8893,
    GL_FILL = 0x1B02,                                GL_FLOAT = 0x1406,
    GL_FRAGMENT_SHADER = 0x8B30,                     GL_FRAMEBUFFER_SRGB = 0x8DB9,
    GL_FRONT_AND_BACK = 0x0408,                      GL_FUNC_ADD = 0x8006,
    GL_LINEAR = 0x2601,                              GL_LINK_STATUS = 0x8B82,
    GL_LOWER_LEFT = 0x8CA1,                          GL_LUMINANCE8_ALPHA8 = 0x8045,
    GL_NEAREST = 0x2600,                             GL_ONE = 0x0001,
    GL_ONE_MINUS_SRC_ALPHA = 0x0303,                 GL_PACK_ALIGNMENT = 0x0D05,
    GL_PACK_ROW_LENGTH = 0x0D02,                     GL_PACK_SKIP_PIXELS = 0x0D04,
    GL_PACK_SKIP_ROWS = 0x0D03,                      GL_PIXEL_PACK_BUFFER = 0x88EB,
    GL_PIXEL_PACK_BUFFER_BINDING = 0x88ED,           GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,         GL_POLYGON_MODE = 0x0B40,
    GL_POLYGON_SMOOTH = 0x0B41,                      GL_POLYGON_STIPPLE = 0x0B42,
    GL_PRIMITIVE_RESTART = 0x8F9D,                   GL_QUERY_BUFFER = 0x9192,
    GL_QUERY_BUFFER_BINDING = 0x9193,                GL_QUERY_RESULT = 0x8866,
    GL_QUERY_RESULT_AVAILABLE = 0x8867,              GL_RASTERIZER_DISCARD = 0x8C89,
    GL_READ_BUFFER = 0x0C02,                         GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,            GL_RENDERER = 0x1F01,
    GL_RGBA = 0x1908,                                GL_SAMPLER_BINDING = 0x8919,
    GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E,            GL_SAMPLE_BUFFERS = 0x80A8,
    GL_SAMPLE_COVERAGE = 0x80A0,                     GL_SCISSOR_BOX = 0x0C10,
    GL_SCISSOR_TEST = 0x0C11,                        GL_SRC_ALPHA = 0x0302,
    GL_STENCIL_TEST = 0x0B90,                        GL_STREAM_DRAW = 0x88E0,
    GL_STREAM_READ = 0x88E1,                         GL_SYNC_GPU_COMMANDS_COMPLETE = 0x9117,
    GL_TEXTURE0 = 0x84C0,                            GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_BINDING_2D = 0x8069,                  GL_TEXTURE_HEIGHT = 0x1001,
    GL_TEXTURE_INTERNAL_FORMAT = 0x1003,             GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WIDTH = 0x1000,                       GL_TIMESTAMP = 0x8E28,
    GL_TRIANGLES = 0x0004,                           GL_UNPACK_ALIGNMENT = 0x0CF5,
    GL_UNPACK_ROW_LENGTH = 0x0CF2,                   GL_UNPACK_SKIP_PIXELS = 0x0CF4,
    GL_UNPACK_SKIP_ROWS = 0x0CF3,                    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_INT = 0x1405,                        GL_UNSIGNED_SHORT = 0x1403,
    GL_VERSION = 0x1F02,                             GL_VERTEX_ARRAY_BINDING = 0x85B5,
    GL_VERTEX_SHADER = 0x8B31,                       GL_VIEWPORT = 0x0BA2,
    GL_DRAW_BUFFER0 = 0x8825,                        GL_MAP_READ_BIT = 0x0001;
// clang-format on

} // namespace perfring::detail
