// What the driver tells the lowering about the target, and about the floating-point rules of the source.
#pragma once

#include <cstdint>
#include <string>

namespace cuferry::lowering {

// These belong to one source file: a device link keeps each file's own.
struct Precision {
  bool flush_denormals = false;  // single precision only, as on a GPU
  bool approximate_divide = false;
  bool approximate_sqrt = false;
  bool fast_math = false;
  bool contract = true;  // a multiplication and an addition may fuse
};

struct Options {
  std::string platform = "cpu";
  std::string host;  // the first part of its triple; by default this machine's
  std::string arch;
  unsigned warp_size = 32;
  unsigned mask_bits = 32;
  unsigned max_threads_per_block = 1024;
  unsigned launch_bound = 0;  // for kernels without __launch_bounds__; 0 is none
  std::uint64_t shared_memory_per_block = 48 * 1024;
  Precision precision;
  bool debug = false;
  bool line_info = false;
  bool sanitize_address = false;
  bool poison_memory = false;  // new memory is filled with ones
  // PTX is translated for a back end and not for a vendor's compiler, so matrix instructions and dp4a stay whole.
  bool is_for_back_end = false;
  std::string math_library;  // where to look first for the back end's own, as bitcode
};

}  // namespace cuferry::lowering
