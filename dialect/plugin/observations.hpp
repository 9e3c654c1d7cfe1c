// What a precompiled prelude or a program of NVRTC depends on, for the driver's cache.
#pragma once

namespace clang {
class CompilerInstance;
}

namespace cuferry::dialect {

// Has the compilation write OUTPUT.observed, in the form that driver/cache/observations.hpp describes.
void record_observations(clang::CompilerInstance& compiler);

}  // namespace cuferry::dialect
