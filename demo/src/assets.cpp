#include "assets.hpp"

#include <SDL.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>

namespace demo {
namespace {

/// Beside the program in a build, and in the data folder of whatever prefix it is installed to.
std::filesystem::path assets_folder() {
    const std::unique_ptr<char, void (*)(void*)> base(SDL_GetBasePath(), SDL_free);
    const std::filesystem::path program_folder =
        base ? reinterpret_cast<const char8_t*>(base.get()) : u8".";
    return std::filesystem::exists(program_folder / "assets/levels")
               ? program_folder / "assets"
               : (program_folder / DEMO_INSTALLED_ASSETS).lexically_normal();
}

} // namespace

std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::string read_asset(const std::string& name) {
    const std::filesystem::path path = assets_folder() / name;
    const std::ifstream file(path, std::ios::binary);
    std::ostringstream text;
    if (!(text << file.rdbuf())) {
        throw std::runtime_error("the asset " + utf8_of(path) + " is missing or empty");
    }
    // Some editors start a file with a byte-order mark.
    return text.str().substr(text.str().starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

Level load_level(const std::string& name) {
    constexpr long MOST = 100'000;
    const std::string file = "levels/" + name + ".level";
    const auto refuse = [&](const std::string& why) {
        throw std::runtime_error(file + ": " + why);
    };
    Level level;
    std::map<std::string, std::size_t*> unset = {{"birds", &level.birds},
                                                 {"particles", &level.particles},
                                                 {"trees", &level.trees},
                                                 {"speed", &level.speed}};
    std::istringstream lines(read_asset(file));
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        std::istringstream words(line.substr(0, line.find('#')));
        std::string key;
        if (!(words >> key)) {
            continue;
        }
        const auto field = unset.extract(key);
        long value = 0;
        if (std::string rest;
            field.empty() || !(words >> value) || words >> rest || value < 1 || value > MOST) {
            refuse(
                "line " + std::to_string(number) +
                " is not birds, particles, trees or speed, once, with a number from 1 to 100000");
        }
        *field.mapped() = static_cast<std::size_t>(value);
    }
    if (!unset.empty()) {
        refuse(unset.begin()->first + " is missing");
    }
    return level;
}

} // namespace demo
