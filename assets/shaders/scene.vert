#version 330 core
// Light is baked into the vertices, which keeps a software renderer at 60 fps.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;

uniform mat4 view_projection;
uniform vec4 haze; // its colour, and 1 over the distance at which it hides everything

flat out vec4 shade;

void main() {
    gl_Position = view_projection * vec4(position, 1.0);
    float depth = clamp(gl_Position.w * haze.a, 0.0, 1.0);
    shade = vec4(mix(colour.rgb, haze.rgb, depth * depth * (2.0 - depth)), colour.a);
}
