// glfw_game glx|egl: GLFW loads those libraries, and looks up their functions itself.
#include <GLFW/glfw3.h>

#include <string_view>

int main(int, char** arguments) {
    glfwInit();
    const bool is_egl = std::string_view(arguments[1]) == "egl";
    glfwWindowHint(GLFW_CONTEXT_CREATION_API,
                   is_egl ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    GLFWwindow* const window = glfwCreateWindow(900, 600, "game", nullptr, nullptr);
    glfwMakeContextCurrent(window);
    const auto set_colour =
        reinterpret_cast<decltype(&glClearColor)>(glfwGetProcAddress("glClearColor"));
    const auto clear = reinterpret_cast<decltype(&glClear)>(glfwGetProcAddress("glClear"));
    const auto error = reinterpret_cast<decltype(&glGetError)>(glfwGetProcAddress("glGetError"));
    set_colour(0.35F, 0.55F, 0.8F, 1);
    while (error() == GL_NO_ERROR) {
        glfwPollEvents();
        clear(GL_COLOR_BUFFER_BIT);
        glfwSwapBuffers(window);
    }
    return 3;
}
