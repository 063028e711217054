#include "os/call_walk.hpp"

#include "base/hash.hpp"
#include "os/linux/frame_rules.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <optional>

namespace perfring::detail::os {
namespace {

/// Remembers a four-byte result for each of about N well-mixed keys. A word has both, so it needs
/// no lock.
template <class Result, std::size_t N>
class ResultCache {
public:
    template <class Find>
    Result get(std::uint64_t key, Find find) noexcept {
        std::atomic<std::uint64_t>& slot = slots_[key % N];
        const std::uint64_t check = key >> 32U | 1U;
        std::uint64_t word = slot.load(std::memory_order_relaxed);
        if (word >> 32U != check) {
            word = check << 32U | std::bit_cast<std::uint32_t>(Result{find()});
            slot.store(word, std::memory_order_relaxed);
        }
        return std::bit_cast<Result>(static_cast<std::uint32_t>(word));
    }

private:
    std::array<std::atomic<std::uint64_t>, N> slots_{};
};

/// The result has no kind yet. `path` may be followed only while the module is certain to stay.
std::optional<LoadedCode> find_code([[maybe_unused]] std::uintptr_t address,
                                    [[maybe_unused]] const char* const*& path) noexcept {
#if defined(DLFO_EH_SEGMENT_TYPE)
    dl_find_object found;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (_dl_find_object(reinterpret_cast<void*>(address), &found) == 0) {
        const auto start = reinterpret_cast<std::uintptr_t>(found.dlfo_map_start);
        const auto end = reinterpret_cast<std::uintptr_t>(found.dlfo_map_end);
        const auto index = reinterpret_cast<std::uintptr_t>(found.dlfo_eh_frame);
        path = &found.dlfo_link_map->l_name;
        return LoadedCode{start, end - start, scrambled(std::rotl(std::uint64_t{end}, 32) ^ index),
                          found.dlfo_eh_frame};
    }
#endif
    return std::nullopt;
}

/// For an address that the calling thread will return to. None for generated code.
std::optional<LoadedCode> code_at(std::uintptr_t address) noexcept {
    static constinit ResultCache<std::uint32_t, 1024> kinds;
    const char* const* path = nullptr;
    std::optional<LoadedCode> code = find_code(address, path);
    if (code) {
        // The program's own path is empty here, which makes it the game's.
        code->kind = static_cast<CodeKind>(kinds.get(
            code->identity, [&] { return static_cast<std::uint32_t>(code_kind_of(*path)); }));
    }
    return code;
}

#if defined(__x86_64__) && defined(__LP64__)

constexpr unsigned MOST_CALLS = 160;

constinit ResultCache<FrameRule, 16'384> frame_rules;

/// Asks the kernel, by a call that every sandbox allows. It reads the mask that it is given before
/// it notices that the request makes no sense.
bool is_readable(std::uintptr_t address) noexcept {
    constexpr int NO_SUCH_REQUEST = -1;
    const int kept_errno = errno;
    const bool was_read =
        syscall(SYS_rt_sigprocmask, NO_SUCH_REQUEST, address, nullptr, 8) != 0 && errno == EINVAL;
    errno = kept_errno;
    return was_read;
}

/// At the root of a fiber, the tables may point past the end of its stack.
__attribute__((no_sanitize("address", "thread"))) bool
read_stack(std::uintptr_t address, ReadablePages& pages, std::uintptr_t& word) noexcept {
    const std::uintptr_t page = address / 4096;
    std::uintptr_t& known = pages[page % pages.size()];
    if (page == 0 || address % 8 != 0 || (known != page && !is_readable(address))) {
        return false;
    }
    known = page;
    word = *reinterpret_cast<const std::uintptr_t*>(address); // NOLINT(performance-no-int-to-ptr)
    return true;
}

struct Registers {
    std::uintptr_t address = 0; ///< inside the instruction that is running
    std::uintptr_t stack_pointer = 0;
    std::uintptr_t frame_pointer = 0;

    bool step_out(const LoadedCode& code, ReadablePages& pages) noexcept {
        const FrameRule rule = frame_rules.get(scrambled(address ^ code.identity), [&] {
            return frame_rule_at(code.unwind_index, address);
        });
        const std::uintptr_t top =
            (rule.base == FrameRule::Base::stack_pointer ? stack_pointer : frame_pointer) +
            std::uintptr_t{rule.top_words} * 8;
        if (rule.base == FrameRule::Base::none || top <= stack_pointer ||
            !read_stack(top - 8, pages, address)) {
            return false;
        }
        --address;
        stack_pointer = top;
        return rule.frame_pointer_words == 0 ||
               read_stack(top - std::uintptr_t{rule.frame_pointer_words} * 8, pages, frame_pointer);
    }
};

[[gnu::noinline]] void walk_past(std::uintptr_t first_call, ReadablePages& pages, CallVisitor visit,
                                 void* user) noexcept {
    Registers at;
    // The outputs are named registers, so that none of them can be rbp itself.
    asm volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0"
                 : "=a"(at.address), "=d"(at.stack_pointer), "=c"(at.frame_pointer));
    std::optional<LoadedCode> code = code_at(at.address);
    bool is_past = false;
    for (unsigned calls = 0; calls < MOST_CALLS && code && at.step_out(*code, pages); ++calls) {
        if (!code->has(at.address)) {
            code = code_at(at.address);
        }
        if (is_past && code && !visit(user, at.address, *code)) {
            return;
        }
        is_past |= at.address == first_call;
    }
}

#else

void walk_past(std::uintptr_t, ReadablePages&, CallVisitor, void*) noexcept {}

#endif

} // namespace

bool can_find_code() noexcept {
    return code_identity_at(reinterpret_cast<std::uintptr_t>(&can_find_code)) != 0;
}

std::uint64_t code_identity_at(std::uintptr_t address) noexcept {
    const char* const* path = nullptr;
    return find_code(address, path).value_or(LoadedCode{}).identity;
}

void walk_calls(const void* caller, ReadablePages& pages, CallVisitor visit, void* user) noexcept {
    const std::uintptr_t call = reinterpret_cast<std::uintptr_t>(caller) - 1;
    if (const std::optional<LoadedCode> code = code_at(call); code && visit(user, call, *code)) {
        walk_past(call, pages, visit, user);
    }
}

} // namespace perfring::detail::os
