#include "cli/environment.h"

#include <SDL_filesystem.h>
#include <SDL_stdinc.h>

#include <cstdlib>
#include <memory>

#include "cli/files.h"
#include "cli/report.h"

namespace bunshin::cli {

std::filesystem::path program_folder() {
    const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetBasePath(), SDL_free);
    return folder ? utf8_path(folder.get()) : ".";
}

Simd simd_cap() {
    const char* name = std::getenv("BUNSHIN_SIMD");
    if (name == nullptr || *name == '\0') return Simd::avx512;
    const Result<Simd> simd = find_simd(name);
    if (!simd) throw UsageError("BUNSHIN_SIMD: " + simd.error().message);
    return *simd;
}

std::filesystem::path find_asset(const std::filesystem::path& name) {
    const std::filesystem::path folder = program_folder();
    for (const char* assets : {"assets", "../share/bunshin/assets", BUNSHIN_CHECKOUT_ASSETS}) {
        std::filesystem::path path = (folder / assets / name).lexically_normal();
        std::error_code error;
        if (std::filesystem::exists(path, error)) return path;
    }
    throw Failure("cannot find assets/" + name.string() + " beside the program (" + folder.string() +
                  ") or in ../share/bunshin");
}

}  // namespace bunshin::cli
