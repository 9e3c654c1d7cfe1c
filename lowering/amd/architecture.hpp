// What is known of one of AMD's architectures from its name.
#pragma once

#include "lowering/options.hpp"

namespace cuferry::lowering::amd {

struct Architecture {
  unsigned wave_size;
  unsigned isa_version;  // 9402 for gfx942
};

// Throws Failure if the name is unknown, or if its waves are smaller than the warps that are asked for.
Architecture architecture_of(const Options& options);

}  // namespace cuferry::lowering::amd
