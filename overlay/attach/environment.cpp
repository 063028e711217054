#include "launcher.hpp"

#include <perfring/report.hpp>

#include "os/system.hpp"
#include "protocol.hpp"

namespace perfring::attach {
namespace {

namespace fs = std::filesystem;
using detail::os::environment;

/// Where it is built, or where it is installed. Empty if it is in neither.
fs::path find_library(const char* name) {
    std::error_code unknown;
    const fs::path programs = fs::read_symlink("/proc/self/exe", unknown).parent_path();
    for (const fs::path& path : {programs / name, programs / ATTACH_INSTALLED_LIBRARIES / name}) {
        if (fs::exists(path, unknown)) {
            return path.lexically_normal();
        }
    }
    return {};
}

void add_to(const char* name, const std::string& item) {
    const std::string before = environment(name);
    setenv(name, (before.empty() ? item : before + ':' + item).c_str(), 1);
}

/// A path to the library that LD_PRELOAD can hold. Empty if there is none.
std::string preloadable(const fs::path& library, const fs::path& folder) {
    // LD_PRELOAD is split at these, and has no way to quote them.
    const auto would_split = [](const fs::path& path) {
        return path.string().find_first_of(" :") != std::string::npos;
    };
    if (!would_split(library)) {
        return library;
    }
    const fs::path link = folder / library.filename();
    std::error_code failure;
    fs::create_symlink(library, link, failure);
    return failure || would_split(link) ? fs::path() : link;
}

} // namespace

std::string prepare_environment(const fs::path& folder, const fs::path& trace, bool counts_heap) {
    const char* const overlay_name = counts_heap ? ATTACH_HEAP_OVERLAY : ATTACH_OVERLAY;
    for (const char* const name :
         {ATTACH_SHIM, overlay_name, counts_heap ? ATTACH_HEAP_COUNTER : ATTACH_SHIM}) {
        if (find_library(name).empty()) {
            return std::string(name) + " is not where this program was installed with it";
        }
    }
    const std::string shim = preloadable(find_library(ATTACH_SHIM), folder);
    if (shim.empty()) {
        return "LD_PRELOAD cannot hold a path with a space or a colon in it; set TMPDIR to one "
               "with neither";
    }

    add_to("LD_PRELOAD", shim);
    if (counts_heap) {
        // It goes first, and passes each call on to any allocator that was preloaded before.
        const std::string counter = preloadable(find_library(ATTACH_HEAP_COUNTER), folder);
        setenv("LD_PRELOAD", (counter + ':' + environment("LD_PRELOAD")).c_str(), 1);
    }
    // A game built with the address sanitizer would otherwise refuse to start.
    add_to("ASAN_OPTIONS", "verify_asan_link_order=0");
    setenv(FOLDER_VARIABLE, folder.c_str(), 1);
    counts_heap ? setenv(HEAP_VARIABLE, "1", 1) : unsetenv(HEAP_VARIABLE);
    if (const fs::path layers = find_library(ATTACH_LAYERS); !layers.empty()) {
        // The loader ignores VK_ADD_LAYER_PATH if VK_LAYER_PATH is set.
        add_to(environment("VK_LAYER_PATH").empty() ? "VK_ADD_LAYER_PATH" : "VK_LAYER_PATH",
               layers);
        add_to("VK_INSTANCE_LAYERS", "VK_LAYER_PERFRING_attach");
    }
    setenv(TRACE_VARIABLE, trace.c_str(), 1);
    unsetenv("PERFRING_TRACE");
    // Launchers and games change their folder, often to one that cannot be written.
    std::error_code failure;
    const std::string reports = environment("PERFRING_OUT");
    setenv("PERFRING_OUT",
           fs::absolute(reports.empty() ? SaveSettings().folder : reports, failure).c_str(), 1);
    return {};
}

} // namespace perfring::attach
