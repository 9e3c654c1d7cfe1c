// nvcc: -labsl_throw_delegate -labsl_raw_logging_internal -labsl_strings -labsl_hash -labsl_low_level_hash -labsl_city -labsl_raw_hash_set -labsl_status -labsl_statusor -labsl_str_format_internal -labsl_int128 -labsl_synchronization -labsl_time
#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/numeric/int128.h>
#include <absl/random/random.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/synchronization/mutex.h>
#include <absl/types/span.h>

#include "check.cuh"

int main() {
  absl::Mutex mutex;
  absl::MutexLock lock(&mutex);
  HOLDS(absl::flat_hash_map<int, int>{{1, 2}}.at(1) == 2);
  HOLDS(absl::StrCat(1, "a") + absl::StrFormat("%03d", 7) == "1a007");
  HOLDS(*absl::StatusOr<int>(3) == 3 && absl::NotFoundError("x").message() == "x");
  HOLDS(absl::Uint128High64(absl::uint128(1) << 65) == 2);
  HOLDS(absl::ToInt64Seconds(absl::Minutes(2)) == 120);
  return verdict();
}
