// NVTX's C++ classes. They are open source, and CUB carries a copy, which is written over nvToolsExt.h.
#include <cub/detail/nvtx3.hpp>
