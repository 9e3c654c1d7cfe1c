// One core's privatised atomic additions: the runtime's half of PrivateSums.
#pragma once

#include <array>

#include "abi/cpu_module.h"

namespace cuferry::cpu {

class SumTable : public PrivateSums {
 public:
  SumTable();

  // Both leave the table empty.
  void publish_all();
  void discard_all();

 private:
  void take(PrivateSum& slot, std::uint64_t key);
  void write_back(const PrivateSum& slot) const;
  void take_run(std::uint64_t start);
  void write_back_run(std::size_t index) const;
  void take_bins(std::uint32_t* array, std::uint32_t index);
  void cover(std::uintptr_t address, std::size_t bytes);

  std::array<std::uint64_t, private_slots> seen_;  // what memory held when each slot was taken
  std::array<std::uint16_t, private_slots> used_;
  std::size_t used_count_ = 0;
  std::array<std::uint16_t, private_runs> used_runs_;
  std::size_t used_run_count_ = 0;
  std::uint32_t* binned_array_ = nullptr;
};

}  // namespace cuferry::cpu
