#pragma once

#include "opengl.hpp"
#include "streamer.hpp"

#include <array>

namespace demo {

struct Camera {
    vec3 eye;
    vec3 target;
};

/// Draws the scene. Its OpenGL objects go with the context.
class Renderer {
public:
    /// Throws if a shader is missing or does not compile.
    Renderer();

    void draw(SDL_Point pixels, const Camera& camera, const std::array<Chunk, CHUNKS>& chunks,
              const Mesh& actors, bool misty);
    /// Draws a triangle with a shader that nothing has used yet. Call it before draw().
    void draw_new_material();

private:
    struct Model {
        GLuint array = 0;
        GLuint buffer = 0;
        GLsizei vertices = 0;
        int chunk = INT_MIN;
    };

    static void upload(Model& model, const Mesh& mesh);
    void draw_model(const Model& model, GLsizei most_vertices = INT_MAX);
    void look(const Camera& camera, float aspect, float haze_metres) const;

    GLuint program_;
    std::array<Model, CHUNKS> chunks_{};
    Model actors_;
    Model sky_;
    Model mist_;
    int draw_calls_ = 0;
    int triangles_ = 0;
    bool warm_ = false;
};

} // namespace demo
