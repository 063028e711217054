#version 330 core
flat in vec4 shade;
out vec4 pixel;

void main() {
    pixel = shade;
}
