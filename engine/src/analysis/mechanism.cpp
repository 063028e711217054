#include "analysis/mechanism.hpp"

#include "base/patterns.hpp"
#include "os/code_kind.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

/// Each list has patterns for matches_any().
struct Rule {
    Mechanism mechanism;
    MechanismWords words;
    std::string_view functions{};
    std::string_view modules{};
    std::string_view calls{}; ///< the system call that a thread is blocked in
    std::string_view files{}; ///< the file of that call
    bool is_bundled = false;  ///< its functions are often compiled into the game
    bool needs_blocking = false;
};

using os::DRIVER_MODULES;

// The first rule that matches wins. So a mechanism comes before its side effects: a shader compiler
// allocates, a decoder reads files, and the loader takes locks.
// clang-format off
constexpr auto RULES = std::to_array<Rule>({
    {Mechanism::shader_compile,
     {"shader_compile", "shader compile", "compiled a shader",
      "draw each material once while loading, and keep a shader cache"},
     "glCompileShader* glLinkProgram* glCreateShaderProgram* vkCreateGraphicsPipelines "
     "vkCreateComputePipelines vkCreateShaderModule _mesa_glsl_* glslang::* shaderc_* D3DCompile*",
     "libLLVM* libnvidia-glvkspirv* libnvidia-gpucomp* libglslang* libshaderc* "
     "d3dcompiler_* dxcompiler.dll nvgpucomp64.dll igc64.dll"},
    {Mechanism::exception,
     {"exception", "exception", "threw an exception", "return an error instead, in code that runs every frame"},
     "__cxa_throw __cxa_rethrow _Unwind_* __gxx_personality_* *CxxThrowException *CxxFrameHandler* "
     "RaiseException RtlRaiseException RtlUnwindEx KiUserExceptionDispatcher"},
    {Mechanism::process_spawn,
     {"process_spawn", "child process", "ran another program", "start it once, or on a worker"},
     "fork _Fork __libc_fork vfork system __libc_system popen _IO_popen pclose posix_spawn* waitpid wait4 "
     "CreateProcess* ShellExecute* _wsystem _popen _wpopen _pclose",
     "", "fork vfork wait4 waitid NtCreateUserProcess"},
    {Mechanism::device_scan,
     {"device_scan", "device scan", "scanned for devices", "scan once, and then listen for changes"},
     "udev_* hid_enumerate libusb_get_device_list SDL_hid_enumerate SetupDiGetClassDevs* SetupDiEnumDevice*",
     "libudev* libhidapi* libusb*"},
    {Mechanism::library_load,
     {"library_load", "library load", "loaded a library", "load it once, at the start"},
     "dlopen dlmopen dlclose SDL_LoadObject LoadLibrary* FreeLibrary LdrLoadDll LdrUnloadDll"},
    {Mechanism::garbage_collection,
     {"garbage_collection", "garbage collection", "ran into a garbage collection",
      "step the collector a little in every frame, and make less garbage"},
     "luaC_step luaC_fullgc lua_gc lj_gc_* GC_gcollect GC_try_to_collect* GC_collect* mono_gc_collect "
     "sgen_perform_collection PyGC_Collect gc_collect_main JS_RunGC sq_collectgarbage",
     "", "", "", true},
    {Mechanism::asset_decode,
     {"asset_decode", "decoding", "decoded an asset", "load it ahead of time, on a worker"},
     "stbi_* stb_vorbis_* stbtt_* png_* jpeg_* lodepng_* inflate inflate_fast uncompress tinfl_* "
     "ZSTD_decompress* LZ4_decompress* ov_read* vorbis_* drmp3_* drflac_* FT_Load_* FT_Render_* IMG_Load* "
     "Mix_LoadWAV* Mix_LoadMUS* TTF_Render* TTF_Size* TTF_OpenFont*",
     "libpng* libjpeg* libwebp* libz.so* libzstd* liblz4* libvorbis* libopus* libFLAC* libmpg123* "
     "libsndfile* libfreetype* libavcodec* libSDL2_image* libSDL2_ttf* sdl2_image* sdl2_ttf* windowscodecs.dll",
     "", "", true},
    {Mechanism::texture_upload,
     {"texture_upload", "upload", "uploaded to the GPU", "upload while loading, or in pieces through a staging buffer"},
     "glTexImage* glTexSubImage* glCompressedTex* glGenerateMipmap* glBufferData* SDL_UpdateTexture "
     "SDL_CreateTextureFromSurface"},
    {Mechanism::gpu_sync,
     {"gpu_sync", "GPU sync", "waited for the graphics driver", "read results back a frame later, and do not wait for them"},
     "glFinish glReadPixels glGetTexImage glClientWaitSync glGetQueryObject* vkWaitForFences vkQueueWaitIdle "
     "vkDeviceWaitIdle SDL_RenderReadPixels"},
    {.mechanism = Mechanism::gpu_sync, .words = {}, .modules = DRIVER_MODULES, .needs_blocking = true},
    // The display's socket is no network, and a driver's frees are not the game's.
    {Mechanism::none, {}, "", "libxcb* libX11* libwayland* libdbus* libpulse* libasound*"},
    {Mechanism::none, {}, "", DRIVER_MODULES},
    {Mechanism::container_growth,
     {"container_growth", "container growth", "grew a container", "reserve its full size beforehand"},
     "*::_M_rehash* *::_M_realloc_* *::_M_default_append *::_M_reallocate_map *::__rehash* *::__do_rehash "
     "*_slow_path realloc __libc_realloc *::_Emplace_reallocate *::_Resize_reallocate "
     "*::_Forced_rehash RtlReAllocateHeap"},
    {Mechanism::network,
     {"network", "network", "waited for the network", "do it on a worker"},
     "getaddrinfo gethostbyname* curl_easy_perform", "ws2_32.dll winhttp.dll wininet.dll", "connect accept* recv* send send*", "socket"},
    {Mechanism::file_write,
     {"file_write", "file write", "wrote a file", "write it on a worker, and sync once at the end"},
     "write __write __libc_write pwrite* __libc_pwrite* writev fwrite _IO_fwrite fflush _IO_fflush fsync fdatasync "
     "WriteFile FlushFileBuffers MoveFile* DeleteFile*",
     "", "write pwrite* writev fsync fdatasync sync* msync rename* unlink* ftruncate fallocate NtWriteFile NtFlushBuffersFile*"},
    {Mechanism::file_read,
     {"file_read", "file read", "read a file", "read it on a worker, or while loading"},
     "read __read __libc_read pread* __libc_pread* readv fread _IO_fread fopen* open open64 __open* opendir readdir* stat stat64 fstatat* "
     "ReadFile* CreateFileA CreateFileW CreateFile2 FindFirstFile* FindNextFile* GetFileAttributes*",
     "", "read pread* readv open* stat* lstat newfstatat getdents64 access faccessat readahead "
     "NtReadFile NtCreateFile NtOpenFile NtQuery*"},
    {.mechanism = Mechanism::file_read, .words = {}, .functions = "PHYSFS_read* PHYSFS_openRead PHYSFS_exists PHYSFS_stat", .is_bundled = true},
    {.mechanism = Mechanism::lock,
     .words = {"lock", "lock", "waited for a lock", "do the slow work before taking the lock, or after releasing it"},
     .functions = "*pthread_mutex_lock *pthread_mutex_timedlock *pthread_mutex_clocklock "
                  "*pthread_rwlock_* __lll_lock_wait* *EnterCriticalSection *AcquireSRWLockExclusive "
                  "*AcquireSRWLockShared _Mtx_lock",
     .calls = "flock NtLockFile", .needs_blocking = true},
    // It comes before a join, since on Windows it may wait for a timer as for a thread.
    {.mechanism = Mechanism::sleep,
     .words = {"sleep", "sleep", "slept", "sleep only in the frame limiter, and there only until the next frame is due"},
     .functions = "nanosleep SDL_Delay*", .calls = "nanosleep clock_nanosleep NtDelayExecution", .needs_blocking = true},
    {Mechanism::join,
     {"join", "join", "waited for another thread", "use the result in a later frame, and do not wait for it"},
     "", "", "futex NtWaitFor* NtSignalAndWait*"},
    {Mechanism::script,
     {"script", "script", "ran a script", "spread the script's work over several frames"},
     "lua_* luaL_* luaD_* luaV_* lj_* _PyEval_* mono_runtime_invoke JS_Call* sq_call",
     "liblua* libpython* libmono* libsquirrel* libangelscript*", "", "", true},
    {Mechanism::mass_free,
     {"mass_free", "mass free", "freed many blocks", "free them over several frames, or keep them in one pool"},
     "free RtlFreeHeap cfree __libc_free munmap __munmap *::~* ~* *delete *delete[]", "", "munmap"},
    {Mechanism::rival_thread,
     {"rival_thread", "rival thread", "lost its core to another thread",
      "run fewer busy threads than there are cores, or lower their priority"}},
    {Mechanism::rival_process,
     {"rival_process", "rival process", "lost its core to another program",
      "close that program, or lower its priority"}},
    {Mechanism::throttled,
     {"throttled", "CPU limit", "used up its CPU limit",
      "raise the CPU limit of the game's container or cgroup"}},
});
// clang-format on

bool is_evidence(const Rule& rule, const StackNode& node) noexcept {
    return node.kind == StackKind::system_call
               ? matches_any(rule.calls, node.function) || matches_any(rule.files, node.file)
               : matches_any(rule.functions, node.function) ||
                     matches_any(rule.modules, node.module);
}

} // namespace

const MechanismWords& words_of(Mechanism mechanism) noexcept {
    return std::ranges::find(RULES, mechanism, &Rule::mechanism)->words;
}

Mechanism mechanism_named(std::string_view name) noexcept {
    const auto rule =
        std::ranges::find(RULES, name, [](const Rule& each) { return each.words.name; });
    return rule != RULES.end() && !name.empty() ? rule->mechanism : Mechanism::none;
}

bool strikes_anywhere(Mechanism mechanism) noexcept {
    return mechanism == Mechanism::garbage_collection || mechanism == Mechanism::rival_thread ||
           mechanism == Mechanism::rival_process || mechanism == Mechanism::throttled;
}

Mechanism mechanism_in(std::span<const StackNode> calls) noexcept {
    const bool is_blocked = !calls.empty() && calls.back().kind == StackKind::system_call;
    for (const Rule& rule : RULES) {
        const auto fits = [&](const StackNode& node) { return is_evidence(rule, node); };
        if ((is_blocked || !rule.needs_blocking) && std::ranges::any_of(calls, fits)) {
            return rule.mechanism;
        }
    }
    return Mechanism::none;
}

bool is_bundled_library(const StackNode& node) noexcept {
    return std::ranges::any_of(RULES, [&](const Rule& rule) {
        return rule.is_bundled && matches_any(rule.functions, node.function);
    });
}

bool is_driver_thread(std::string_view name) noexcept {
    // Mesa names a queue's threads "PROGRAM:QUEUE0".
    return matches_any("llvmpipe-* *:gl0 *:gdrv* *:cs0 *:rcs0 *:sh0 *:sh1 *:shlo* *:disk$*", name);
}

} // namespace perfring::detail
