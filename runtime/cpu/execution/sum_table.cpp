// A slot starts from memory's value, so a sum that no other core touches is rounded just as it would be in memory.
#include "runtime/cpu/execution/sum_table.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

namespace cuferry::cpu {
namespace {

constexpr std::uint64_t no_run = ~std::uint64_t{0};

// The key of a slot that is listed as used, and holds nothing. No address has it.
constexpr std::uint64_t vacated = sum_is_float;

std::uintptr_t address_of(std::uint64_t key) { return key & ~(sum_is_float | sum_is_wide | sum_is_taken); }

// Calls `visit` with the number in memory that the key names.
template <class Visit>
void with_target(std::uint64_t key, Visit visit) {
  const auto as = [&]<class T>(T) { visit(std::atomic_ref<T>(*std::bit_cast<T*>(address_of(key)))); };
  if (key & sum_is_float) return key & sum_is_wide ? as(double{}) : as(float{});
  key& sum_is_wide ? as(std::uint64_t{}) : as(std::uint32_t{});
}

template <class T>
T low_bytes(std::uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// A word that gets nothing need not exist.
void add_terms(std::uint32_t* word, std::span<const std::uint32_t> terms) {
  for (const std::uint32_t term : terms) {
    if (term) std::atomic_ref(*word).fetch_add(term, std::memory_order_relaxed);
    ++word;
  }
}

}  // namespace

SumTable::SumTable() : PrivateSums{} {
  claim_bins = [](PrivateSums* table, std::uint32_t* array, std::uint32_t index) {
    static_cast<SumTable*>(table)->take_bins(array, index);
  };
  std::ranges::fill(run_starts, no_run);
  claim_run = [](PrivateSums* table, std::uint64_t start) { static_cast<SumTable*>(table)->take_run(start); };
  claim_slot = [](PrivateSums* table, PrivateSum* slot, std::uint64_t key) {
    static_cast<SumTable*>(table)->take(*slot, key);
  };
  publish = [](PrivateSums* table) { static_cast<SumTable*>(table)->publish_all(); };
}

void SumTable::write_back(const PrivateSum& slot) const {
  if (slot.key == vacated) return;
  with_target(slot.key, [&]<class T>(std::atomic_ref<T> target) {
    const T seen = low_bytes<T>(seen_[&slot - slots]);
    const T sum = low_bytes<T>(slot.value);
    T expected = seen;
    if (target.compare_exchange_strong(expected, sum)) return;
    target.fetch_add(std::isfinite(sum) ? sum - seen : sum);
  });
}

void SumTable::take(PrivateSum& slot, std::uint64_t key) {
  if (slot.key == no_sum) {
    used_[used_count_++] = &slot - slots;
  } else {
    write_back(slot);
  }
  // A number of 64 bits overlaps the word after its own, whose slot is the next.
  const std::uintptr_t address = address_of(key);
  PrivateSum& neighbour = slots[(&slot - slots) ^ 1];
  if (address_of(neighbour.key) == (address ^ sizeof(std::uint32_t)) && ((key | neighbour.key) & sum_is_wide)) {
    write_back(neighbour);
    neighbour.key = vacated;
  }
  with_target(key, [&]<class T>(std::atomic_ref<T> target) {
    const T value = target.load(std::memory_order_relaxed);
    std::memcpy(&slot.value, &value, sizeof value);
  });
  seen_[&slot - slots] = slot.value;
  slot.key = key;
  cover(address, sizeof slot.value);
}

void SumTable::write_back_run(std::size_t index) const {
  add_terms(std::bit_cast<std::uint32_t*>(run_starts[index]), runs[index].terms);
}

void SumTable::take_run(std::uint64_t start) {
  const std::size_t index = start / sizeof(PrivateRun) % private_runs;
  if (run_starts[index] == no_run) {
    used_runs_[used_run_count_++] = index;
  } else {
    write_back_run(index);
  }
  run_starts[index] = start;
  runs[index] = {};
  cover(start, sizeof(PrivateRun));
}

void SumTable::take_bins(std::uint32_t* array, std::uint32_t index) {
  binned_array_ = array;
  bin_count = std::max(bin_count, index + 1);
  cover(std::bit_cast<std::uintptr_t>(array), bin_count * sizeof *array);
}

void SumTable::cover(std::uintptr_t address, std::size_t bytes) {
  const std::uintptr_t start = address - private_margin;
  const std::uintptr_t end = std::max(lowest + span, address + bytes);
  lowest = span ? std::min(lowest, start) : start;
  span = end - lowest;
}

void SumTable::publish_all() {
  for (const std::size_t index : std::span(used_).first(used_count_)) write_back(slots[index]);
  for (const std::size_t index : std::span(used_runs_).first(used_run_count_)) write_back_run(index);
  add_terms(binned_array_, std::span(bins).first(bin_count));
  discard_all();
}

void SumTable::discard_all() {
  for (const std::size_t index : std::span(used_).first(used_count_)) slots[index].key = no_sum;
  for (const std::size_t index : std::span(used_runs_).first(used_run_count_)) run_starts[index] = no_run;
  std::fill_n(bins, std::exchange(bin_count, 0), 0);
  used_count_ = used_run_count_ = lowest = span = 0;
}

}  // namespace cuferry::cpu
