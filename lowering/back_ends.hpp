// What differs between the back ends, for the stages that they share.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace cuferry::lowering {

struct BackEnd {
  llvm::StringRef platform;
  bool has_math_library;        // Its vendor's math functions are better there than ours.
  bool approximates;            // It has quick, approximate division, square root and elementary functions.
  bool flushes_floats_alone;    // Its mode that flushes denormals leaves double precision alone.
  bool has_several_warp_sizes;  // A file chooses with --warp-size, so a link takes the size from its files.
  bool moves_any_matrix;     // wmma's loads and stores of sums and doubles are primitives too, as its other loads are.
  bool computes_in_bfloats;  // It rounds LLVM's arithmetic on them correctly, as every back end does on halves.
  bool needs_empty_image;    // Even a link with no device code must give the later steps an image.
};

inline constexpr BackEnd back_ends[] = {
    {.platform = "cpu", .moves_any_matrix = true, .computes_in_bfloats = true},
    {.platform = "amd",
     .has_math_library = true,
     .approximates = true,
     .flushes_floats_alone = true,
     .has_several_warp_sizes = true,
     .needs_empty_image = true},
};

// Null if no back end is for that platform.
inline const BackEnd* find_back_end(llvm::StringRef platform) {
  const BackEnd* found = llvm::find_if(back_ends, [&](const BackEnd& row) { return row.platform == platform; });
  return found == std::end(back_ends) ? nullptr : found;
}

}  // namespace cuferry::lowering
