// A Vulkan layer that sees presents, waits and the making of pipelines. It is in the shim so that
// it knows when SDL or OpenGL has already counted a frame.
#include "hooks.hpp"

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

#include <bit>
#include <cstring>
#include <new>

// These are outside perfring's namespace and have Vulkan's names, since a verdict shows them.
namespace {

using namespace perfring::attach;

/// What comes after this layer, for one instance or device. Entries are never freed, so that
/// reading them needs no lock. A newer one hides an older one that had the same address.
struct NextLayer {
    const void* key = nullptr;
    VkInstance instance = nullptr;
    PFN_vkGetInstanceProcAddr find_for_instance = nullptr;
    PFN_vkGetDeviceProcAddr find_for_device = nullptr;
    /// A device's, by the index in DEVICE_HOOKS. An instance's two make surfaces for XCB and Xlib.
    std::array<PFN_vkVoidFunction, 16> functions{};
    const NextLayer* older = nullptr;
};
constinit std::atomic<const NextLayer*> newest_layer = nullptr;

/// A handle starts with the loader's table, which a device shares with its queues, and an instance
/// with its physical devices.
const void* key_of(const void* handle) noexcept {
    return *static_cast<const void* const*>(handle);
}

const NextLayer& next_after(const void* handle) noexcept {
    const NextLayer* layer = newest_layer.load();
    while (layer->key != key_of(handle)) {
        layer = layer->older;
    }
    return *layer;
}

void add_layer(void* memory, const NextLayer& layer) noexcept {
    auto* const added = new (memory) NextLayer(layer);
    while (!newest_layer.compare_exchange_weak(added->older, added)) {
    }
}

/// Takes this layer's link off the chain that the loader passed.
template <class LoaderInfo>
auto take_link(const void* chain, VkStructureType type) noexcept {
    auto* info = static_cast<const LoaderInfo*>(chain);
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
        info = static_cast<const LoaderInfo*>(info->pNext);
    }
    const auto link = *info->u.pLayerInfo;
    const_cast<LoaderInfo*>(info)->u.pLayerInfo = link.pNext;
    return link;
}

/// The next layer's function for one of DEVICE_HOOKS.
template <class Function>
Function* next_of(Function* hook, const void* handle) noexcept;

template <class Function, class Handle, class... Arguments>
VkResult timed(VulkanCall kind, Function* hook, Handle handle, Arguments... arguments) {
    return through([&](const Hooks& active, Call call) { active.vulkan(kind, call); },
                   [&] { return next_of(hook, handle)(handle, arguments...); });
}

// NOLINTBEGIN(readability-identifier-naming)
VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* info) {
    // A game makes a new swapchain whenever its window is resized, but keeps the surface.
    const std::uintptr_t surface = recall(std::bit_cast<std::uintptr_t>(info->pSwapchains[0]));
    Present frame{Way::vulkan, surface != 0 ? surface : 1, 0,
                  static_cast<std::uint32_t>(recall(surface))};
    return present(frame, [&] { return next_of(vkQueuePresentKHR, queue)(queue, info); });
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                              const VkAllocationCallbacks* allocator, VkSwapchainKHR* made) {
    const VkResult result = next_of(vkCreateSwapchainKHR, device)(device, info, allocator, made);
    if (result == VK_SUCCESS) {
        remember(std::bit_cast<std::uintptr_t>(*made),
                 std::bit_cast<std::uintptr_t>(info->surface));
    }
    return result;
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, std::uint64_t most_ns,
                               VkSemaphore semaphore, VkFence fence, std::uint32_t* index) {
    return timed(VulkanCall::acquire, vkAcquireNextImageKHR, device, swapchain, most_ns, semaphore,
                 fence, index);
}

VkResult vkAcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR* info,
                                std::uint32_t* index) {
    return timed(VulkanCall::acquire, vkAcquireNextImage2KHR, device, info, index);
}

VkResult vkWaitForFences(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all,
                         std::uint64_t most_ns) {
    return timed(VulkanCall::fence, vkWaitForFences, device, count, fences, all, most_ns);
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t most_ns) {
    return timed(VulkanCall::fence, vkWaitSemaphores, device, info, most_ns);
}

VkResult vkWaitSemaphoresKHR(VkDevice device, const VkSemaphoreWaitInfo* info,
                             std::uint64_t most_ns) {
    return timed(VulkanCall::fence, vkWaitSemaphoresKHR, device, info, most_ns);
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    return timed(VulkanCall::drain, vkQueueWaitIdle, queue);
}

VkResult vkDeviceWaitIdle(VkDevice device) {
    return timed(VulkanCall::drain, vkDeviceWaitIdle, device);
}

VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* infos,
                                   const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return timed(VulkanCall::pipeline, vkCreateGraphicsPipelines, device, cache, count, infos,
                 allocator, made);
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                  const VkComputePipelineCreateInfo* infos,
                                  const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return timed(VulkanCall::pipeline, vkCreateComputePipelines, device, cache, count, infos,
                 allocator, made);
}
// NOLINTEND(readability-identifier-naming)

struct NamedHook {
    const char* name;
    PFN_vkVoidFunction function;
};

template <class Function>
PFN_vkVoidFunction erased(Function* function) noexcept {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

#define PERFRING_HOOK(name)                                                                        \
    NamedHook {                                                                                    \
        #name, erased(name)                                                                        \
    }
const std::array DEVICE_HOOKS = {
    PERFRING_HOOK(vkQueuePresentKHR),       PERFRING_HOOK(vkCreateSwapchainKHR),
    PERFRING_HOOK(vkAcquireNextImageKHR),   PERFRING_HOOK(vkAcquireNextImage2KHR),
    PERFRING_HOOK(vkWaitForFences),         PERFRING_HOOK(vkWaitSemaphores),
    PERFRING_HOOK(vkWaitSemaphoresKHR),     PERFRING_HOOK(vkQueueWaitIdle),
    PERFRING_HOOK(vkDeviceWaitIdle),        PERFRING_HOOK(vkCreateGraphicsPipelines),
    PERFRING_HOOK(vkCreateComputePipelines)};

template <class Function>
Function* next_of(Function* hook, const void* handle) noexcept {
    std::size_t index = 0;
    while (DEVICE_HOOKS[index].function != erased(hook)) {
        ++index;
    }
    return reinterpret_cast<Function*>(next_after(handle).functions[index]);
}

PFN_vkVoidFunction find_for_device(VkDevice device, const char* name) {
    if (std::strcmp(name, "vkGetDeviceProcAddr") == 0) {
        return erased(find_for_device);
    }
    const PFN_vkVoidFunction next = next_after(device).find_for_device(device, name);
    for (const NamedHook& hook : DEVICE_HOOKS) {
        if (next != nullptr && std::strcmp(name, hook.name) == 0) {
            return hook.function;
        }
    }
    return next;
}

VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* made) {
    const auto link = take_link<VkLayerDeviceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const auto create = reinterpret_cast<PFN_vkCreateDevice>(
        link.pfnNextGetInstanceProcAddr(next_after(gpu).instance, "vkCreateDevice"));
    void* const memory = std::malloc(sizeof(NextLayer));
    const VkResult result =
        memory != nullptr ? create(gpu, info, allocator, made) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        std::free(memory);
        return result;
    }
    NextLayer next{.key = key_of(*made), .find_for_device = link.pfnNextGetDeviceProcAddr};
    for (std::size_t index = 0; index < DEVICE_HOOKS.size(); ++index) {
        next.functions[index] = next.find_for_device(*made, DEVICE_HOOKS[index].name);
    }
    add_layer(memory, next);
    return result;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* made) {
    const auto link = take_link<VkLayerInstanceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    const auto create = reinterpret_cast<PFN_vkCreateInstance>(
        link.pfnNextGetInstanceProcAddr(nullptr, "vkCreateInstance"));
    void* const memory = std::malloc(sizeof(NextLayer));
    const VkResult result =
        memory != nullptr ? create(info, allocator, made) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        std::free(memory);
        return result;
    }
    // Later on, the loader would answer with this layer's own functions.
    add_layer(memory, {key_of(*made),
                       *made,
                       link.pfnNextGetInstanceProcAddr,
                       nullptr,
                       {link.pfnNextGetInstanceProcAddr(*made, "vkCreateXcbSurfaceKHR"),
                        link.pfnNextGetInstanceProcAddr(*made, "vkCreateXlibSurfaceKHR")}});
    return result;
}

/// How Xlib's and XCB's descriptions of a surface both start. Their own headers would need X11's.
struct XSurfaceInfo {
    VkStructureType type;
    const void* next;
    VkFlags flags;
    void* connection;
    std::uint32_t window;
};

VkResult create_x_surface(VkInstance instance, const XSurfaceInfo* info,
                          const VkAllocationCallbacks* allocator, VkSurfaceKHR* made) {
    const bool is_xcb = info->type == VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR;
    const auto create = reinterpret_cast<decltype(&create_x_surface)>(
        next_after(instance).functions[is_xcb ? 0 : 1]);
    const VkResult result = create(instance, info, allocator, made);
    if (result == VK_SUCCESS) {
        remember(std::bit_cast<std::uintptr_t>(*made), info->window);
    }
    return result;
}

PFN_vkVoidFunction find_for_instance(VkInstance instance, const char* name) {
    for (const NamedHook& hook : {NamedHook{"vkGetInstanceProcAddr", erased(find_for_instance)},
                                  NamedHook{"vkGetDeviceProcAddr", erased(find_for_device)},
                                  NamedHook{"vkCreateInstance", erased(create_instance)},
                                  NamedHook{"vkCreateDevice", erased(create_device)}}) {
        if (std::strcmp(name, hook.name) == 0) {
            return hook.function;
        }
    }
    const PFN_vkVoidFunction next =
        instance != nullptr ? next_after(instance).find_for_instance(instance, name) : nullptr;
    const bool makes_x_surface = std::strcmp(name, "vkCreateXcbSurfaceKHR") == 0 ||
                                 std::strcmp(name, "vkCreateXlibSurfaceKHR") == 0;
    return next != nullptr && makes_x_surface ? erased(create_x_surface) : next;
}

} // namespace

/// perfring-layer.json gives the loader this name.
extern "C" [[gnu::visibility("default")]] VkResult
perfring_negotiate_layer(VkNegotiateLayerInterface* offer) {
    constexpr std::uint32_t VERSION = 2;
    if (offer->loaderLayerInterfaceVersion < VERSION) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    offer->loaderLayerInterfaceVersion = VERSION;
    offer->pfnGetInstanceProcAddr = find_for_instance;
    offer->pfnGetDeviceProcAddr = find_for_device;
    offer->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
