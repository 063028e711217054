#pragma once

#include "recorder/stack_source.hpp"
#include "support/rig.hpp"

/// Gives a Profiler sites that the test has made.
struct GivenSites final : detail::StackSource {
    [[nodiscard]] bool is_working() const noexcept override { return false; }
    void watch(const Frame&) noexcept override {}
    void on_wait_begin() noexcept override {}
    void on_wait_end() noexcept override {}
    bool ask(const detail::StackQuestion&) noexcept override { return false; }
    void take_answers(const std::function<void(const detail::StackAnswer&)>&) noexcept override {}
    void report(detail::Diagnostics&) noexcept override {}
    void stop() noexcept override {}
    [[nodiscard]] std::uint64_t samples_lost() const noexcept override { return 0; }
    void update_profile(std::shared_ptr<const detail::FunctionProfile>&) noexcept override {}
    void add_stacks(Hang&) override {}
    void update_sites(std::shared_ptr<const detail::SiteList>& sites) noexcept override {
        sites = *given;
    }

    /// Call it before making the Profiler. The test may point `sites` at new lists later.
    static void give(const std::shared_ptr<const detail::SiteList>& sites) {
        given = &sites;
        detail::set_stack_maker([](const Config&) -> std::shared_ptr<StackSource> {
            return std::make_shared<GivenSites>();
        });
    }
    static inline const std::shared_ptr<const detail::SiteList>* given = nullptr;
};
