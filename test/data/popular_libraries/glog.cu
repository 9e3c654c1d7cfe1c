// nvcc: -lglog -lgflags
#include <gflags/gflags.h>
#include <glog/logging.h>

#include "check.cuh"

DEFINE_int32(size, 3, "how many");

int main() {
  CHECK_EQ(result_of(twice, FLAGS_size), 6) << "the kernel";
  LOG_EVERY_N(INFO, 2) << "once";
  HOLDS(gflags::SetCommandLineOption("size", "5") != "" && FLAGS_size == 5);
  return verdict();
}
