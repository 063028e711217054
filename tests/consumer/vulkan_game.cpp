// A GLFW and Vulkan game with a Dear ImGui 1.86 of its own. It gives the overlay its keys, and the
// Profiler its GPU times. It plays until Escape, under Vulkan's validation layer.
#include <perfring/perfring.hpp>

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_vulkan.h>
#include <imgui.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int WIDTH = 1280;
constexpr int HEIGHT = 720;

void check(VkResult result) {
    if (result < VK_SUCCESS) {
        std::fprintf(stderr, "Vulkan failed with %d\n", result);
        std::exit(1);
    }
}

/// GLFW's keys that type a character are that character, in upper case.
void on_key(GLFWwindow* window, int key, int, int action, int held) {
    const bool is_function_key = key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12;
    const int code = is_function_key            ? PERFRING_KEY_F1 + key - GLFW_KEY_F1
                     : key >= 'A' && key <= 'Z' ? key - 'A' + 'a'
                                                : key;
    const int modifiers = ((held & GLFW_MOD_SHIFT) != 0 ? PERFRING_SHIFT : 0) |
                          ((held & GLFW_MOD_CONTROL) != 0 ? PERFRING_CTRL : 0) |
                          ((held & GLFW_MOD_ALT) != 0 ? PERFRING_ALT : 0);
    auto& overlay = *static_cast<perfring::Overlay*>(glfwGetWindowUserPointer(window));
    if (!overlay.handle_key(code, static_cast<std::uint16_t>(modifiers), action != GLFW_RELEASE,
                            action == GLFW_REPEAT) &&
        key == GLFW_KEY_ESCAPE) {
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    }
}

/// The least of Vulkan that can show ImGui, with two timestamps for each image of the swapchain.
class Renderer {
public:
    explicit Renderer(GLFWwindow* window) {
        open_device();
        check(glfwCreateWindowSurface(vulkan_.Instance, window, nullptr, &screen_.Surface));
        const VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;
        screen_.SurfaceFormat = ImGui_ImplVulkanH_SelectSurfaceFormat(
            vulkan_.PhysicalDevice, screen_.Surface, &format, 1, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR);
        screen_.PresentMode = VK_PRESENT_MODE_FIFO_KHR;
        screen_.ClearValue.color = {{0.3F, 0.5F, 0.7F, 1}};
        ImGui_ImplVulkanH_CreateOrResizeWindow(vulkan_.Instance, vulkan_.PhysicalDevice,
                                               vulkan_.Device, &screen_, 0, nullptr, WIDTH, HEIGHT,
                                               2);
        vulkan_.MinImageCount = 2;
        vulkan_.ImageCount = screen_.ImageCount;
        ImGui_ImplVulkan_Init(&vulkan_, screen_.RenderPass);
        frame_of_image_.resize(screen_.ImageCount);
        VkQueryPoolCreateInfo queries{};
        queries.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
        queries.queryType = VK_QUERY_TYPE_TIMESTAMP;
        queries.queryCount = 2 * screen_.ImageCount;
        check(vkCreateQueryPool(vulkan_.Device, &queries, nullptr, &timestamps_));

        ImGui_ImplVulkan_CreateFontsTexture(begin_commands());
        submit({});
        check(vkDeviceWaitIdle(vulkan_.Device));
        ImGui_ImplVulkan_DestroyFontUploadObjects();
    }
    ~Renderer() {
        check(vkDeviceWaitIdle(vulkan_.Device));
        ImGui_ImplVulkan_Shutdown();
        ImGui_ImplVulkanH_DestroyWindow(vulkan_.Instance, vulkan_.Device, &screen_, nullptr);
        vkDestroyQueryPool(vulkan_.Device, timestamps_, nullptr);
        vkDestroyDescriptorPool(vulkan_.Device, vulkan_.DescriptorPool, nullptr);
        vkDestroyDevice(vulkan_.Device, nullptr);
        vkDestroyInstance(vulkan_.Instance, nullptr);
    }
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    void draw(perfring::Profiler& profiler) {
        const ImGui_ImplVulkanH_FrameSemaphores& signals =
            screen_.FrameSemaphores[screen_.SemaphoreIndex];
        screen_.SemaphoreIndex = (screen_.SemaphoreIndex + 1) % screen_.ImageCount;
        VkCommandBuffer commands = nullptr;
        {
            PERFRING_WAIT("acquire");
            // The semaphores may still belong to an earlier frame.
            check(vkQueueWaitIdle(vulkan_.Queue));
            check(vkAcquireNextImageKHR(vulkan_.Device, screen_.Swapchain, UINT64_MAX,
                                        signals.ImageAcquiredSemaphore, nullptr,
                                        &screen_.FrameIndex));
            commands = begin_commands();
        }
        hand_in_gpu_time(profiler);

        const std::uint32_t first_query = 2 * screen_.FrameIndex;
        vkCmdResetQueryPool(commands, timestamps_, first_query, 2);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, timestamps_, first_query);
        const VkRenderPassBeginInfo pass{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         nullptr,
                                         screen_.RenderPass,
                                         screen_.Frames[screen_.FrameIndex].Framebuffer,
                                         {{0, 0}, {WIDTH, HEIGHT}},
                                         1,
                                         &screen_.ClearValue};
        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
        ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
        vkCmdEndRenderPass(commands);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_,
                            first_query + 1);
        submit(signals);

        PERFRING_WAIT("present");
        const VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                       nullptr,
                                       1,
                                       &signals.RenderCompleteSemaphore,
                                       1,
                                       &screen_.Swapchain,
                                       &screen_.FrameIndex,
                                       nullptr};
        check(vkQueuePresentKHR(vulkan_.Queue, &present));
    }

    VkPhysicalDeviceProperties gpu{};

private:
    /// The image's last frame is over by now, so reading its timestamps does not wait.
    void hand_in_gpu_time(perfring::Profiler& profiler) {
        std::uint64_t& frame = frame_of_image_[screen_.FrameIndex];
        std::array<std::uint64_t, 2> ticks{};
        if (frame != 0 && vkGetQueryPoolResults(vulkan_.Device, timestamps_, 2 * screen_.FrameIndex,
                                                2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                                VK_QUERY_RESULT_64_BIT) == VK_SUCCESS) {
            const auto ns = static_cast<std::uint64_t>(static_cast<double>(ticks[1] - ticks[0]) *
                                                       gpu.limits.timestampPeriod);
            const perfring::GpuPass pass{.name = "interface", .ns = ns};
            profiler.set_gpu_time(frame, ns, {&pass, 1});
        }
        frame = profiler.current_frame();
    }

    /// It takes the first GPU and its first queue.
    void open_device() {
        const char* const validation = "VK_LAYER_KHRONOS_validation";
        VkInstanceCreateInfo instance{};
        instance.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
        instance.enabledLayerCount = 1;
        instance.ppEnabledLayerNames = &validation;
        instance.ppEnabledExtensionNames =
            glfwGetRequiredInstanceExtensions(&instance.enabledExtensionCount);
        check(vkCreateInstance(&instance, nullptr, &vulkan_.Instance));
        std::uint32_t one = 1;
        check(vkEnumeratePhysicalDevices(vulkan_.Instance, &one, &vulkan_.PhysicalDevice));
        vkGetPhysicalDeviceProperties(vulkan_.PhysicalDevice, &gpu);

        const float priority = 1;
        const char* const swapchains = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
        const VkDeviceQueueCreateInfo queue{
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
        const VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                        nullptr,
                                        0,
                                        1,
                                        &queue,
                                        0,
                                        nullptr,
                                        1,
                                        &swapchains,
                                        nullptr};
        check(vkCreateDevice(vulkan_.PhysicalDevice, &device, nullptr, &vulkan_.Device));
        vkGetDeviceQueue(vulkan_.Device, 0, 0, &vulkan_.Queue);
        const VkDescriptorPoolSize font{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
        const VkDescriptorPoolCreateInfo pool{
            VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &font};
        check(vkCreateDescriptorPool(vulkan_.Device, &pool, nullptr, &vulkan_.DescriptorPool));
    }

    VkCommandBuffer begin_commands() {
        const ImGui_ImplVulkanH_Frame& image = screen_.Frames[screen_.FrameIndex];
        check(vkWaitForFences(vulkan_.Device, 1, &image.Fence, VK_TRUE, UINT64_MAX));
        check(vkResetFences(vulkan_.Device, 1, &image.Fence));
        check(vkResetCommandPool(vulkan_.Device, image.CommandPool, 0));
        const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, nullptr};
        check(vkBeginCommandBuffer(image.CommandBuffer, &once));
        return image.CommandBuffer;
    }

    void submit(const ImGui_ImplVulkanH_FrameSemaphores& signals) {
        const ImGui_ImplVulkanH_Frame& image = screen_.Frames[screen_.FrameIndex];
        check(vkEndCommandBuffer(image.CommandBuffer));
        const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
        const std::uint32_t count = signals.ImageAcquiredSemaphore != nullptr ? 1 : 0;
        const VkSubmitInfo work{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                nullptr,
                                count,
                                &signals.ImageAcquiredSemaphore,
                                &stage,
                                1,
                                &image.CommandBuffer,
                                count,
                                &signals.RenderCompleteSemaphore};
        check(vkQueueSubmit(vulkan_.Queue, 1, &work, image.Fence));
    }

    ImGui_ImplVulkan_InitInfo vulkan_{};
    ImGui_ImplVulkanH_Window screen_;
    VkQueryPool timestamps_ = nullptr;
    std::vector<std::uint64_t> frame_of_image_;
};

} // namespace

int main() {
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow* const window = glfwCreateWindow(WIDTH, HEIGHT, "game", nullptr, nullptr);
    ImGui::CreateContext();
    ImGui::GetIO().Fonts->AddFontFromFileTTF("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", 15);
    Renderer renderer(window);

    perfring::Profiler profiler({.budget_ms = 16.67});
    profiler.set_display(renderer.gpu.deviceName, WIDTH, HEIGHT);
    perfring::Overlay overlay(profiler);
    glfwSetWindowUserPointer(window, &overlay);
    glfwSetKeyCallback(window, on_key);
    ImGui_ImplGlfw_InitForVulkan(window, true);
    while (glfwWindowShouldClose(window) == 0) {
        profiler.begin_frame();
        glfwPollEvents();
        ImGui_ImplVulkan_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        overlay.draw();
        ImGui::Render();
        renderer.draw(profiler);
        profiler.end_frame();
    }
    profiler.flush();
    const perfring::TimeStats gpu = profiler.capture().summary().gpu;
    std::printf("gpu_frames=%llu p50_ns=%llu\n", static_cast<unsigned long long>(gpu.count),
                static_cast<unsigned long long>(gpu.p50_ns.value_or(0)));
}
