// The device's side of abi/amd_requests.h. It is plain C++, so that tests can run it on the CPU. No thread waits for
// another, so it is right in any wave.
#pragma once

#include "abi/amd_requests.h"

namespace cuferry::amd {

// CUDA's numbers. A thread's last one is kept in a byte.
enum Status : unsigned char {
  success = 0,
  invalid_value = 1,
  invalid_configuration = 9,
  sync_depth_exceeded = 68,
  pending_count_exceeded = 69,
  invalid_device_function = 98,
  invalid_device = 101,
  unsupported_limit = 215,
};

// Null if that is no kernel's address.
inline const Child* find_child(const Requests& grid, const void* kernel) {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(kernel) - reinterpret_cast<uintptr_t>(grid.children);
  if (offset % sizeof(Child) != 0 || offset / sizeof(Child) >= grid.child_count) return nullptr;
  return &grid.children[offset / sizeof(Child)];
}

inline Status check_launch(const Requests& grid, const __cuferry_device_call& call) {
  const auto& launch = call.__launch;
  const Child* child = find_child(grid, launch.__kernel);
  if (!child) return invalid_device_function;
  const auto fits = [](const unsigned* size, unsigned x, unsigned y, unsigned z) {
    return size[0] - 1 < x && size[1] - 1 < y && size[2] - 1 < z;
  };
  constexpr unsigned widest = 0x7FFFFFFF, highest = 65535, largest_block = 1024, deepest_block = 64;
  const unsigned threads = launch.__block[0] * launch.__block[1] * launch.__block[2];
  if (!fits(launch.__grid, widest, highest, highest) ||
      !fits(launch.__block, largest_block, largest_block, deepest_block) || threads > largest_block) {
    return invalid_configuration;
  }
  return threads <= child->most_threads && launch.__shared_bytes <= child->most_shared_bytes ? success : invalid_value;
}

inline uint32_t count_resident_blocks(const Requests& grid, const Child& child, uint32_t threads,
                                      uint64_t shared_bytes) {
  const uint32_t row = (threads - 1) / occupancy_step;
  if (row >= sizeof child.resident_blocks || threads > child.most_threads || shared_bytes > child.most_shared_bytes)
    return 0;
  const uint32_t blocks = child.resident_blocks[row];
  if (shared_bytes == 0) return blocks;
  const uint32_t fitting =
      grid.shared_bytes_per_processor / (child.static_shared_bytes + static_cast<uint32_t>(shared_bytes));
  return fitting < blocks ? fitting : blocks;
}

inline Status find_occupancy(const Requests& grid, __cuferry_device_call& call) {
  auto& query = call.__query;
  const Child* child = find_child(grid, query.__kernel);
  if (!child) return invalid_device_function;
  if (query.__which <= 0) return invalid_value;
  query.__value = count_resident_blocks(grid, *child, query.__which, query.__value);
  return success;
}

inline Status report_overflow(Requests& grid) {
  __atomic_store_n(&grid.overflowed, 1, __ATOMIC_RELAXED);
  return pending_count_exceeded;
}

// The counter gives requests an order that agrees with any that their threads have established.
inline Status add_request(Requests& grid, uint32_t operation, const __cuferry_device_call& call) {
  const uint64_t place = __atomic_fetch_add(&grid.counters->requests, 1, __ATOMIC_RELAXED);
  if (place >= grid.capacity) return report_overflow(grid);
  grid.requests[place].operation = operation;
  grid.requests[place].call = call;
  return success;
}

inline Status take_parameter_buffer(Requests& grid, unsigned long long& size_then_address) {
  constexpr uint64_t alignment = 16;
  if (size_then_address > grid.parameter_capacity) return invalid_value;
  const uint64_t size = (size_then_address + alignment - 1) & -alignment;
  const uint64_t start = __atomic_fetch_add(&grid.counters->parameter_bytes, size, __ATOMIC_RELAXED);
  if (start + size > grid.parameter_capacity) return report_overflow(grid);
  size_then_address = reinterpret_cast<uintptr_t>(grid.parameters + start);
  return success;
}

inline Status perform(Requests& grid, uint32_t operation, __cuferry_device_call& call) {
  auto& query = call.__query;
  switch (operation) {
    case __cuferry_synchronize:
      if (__atomic_load_n(&grid.counters->requests, __ATOMIC_RELAXED) == 0) return success;
      __atomic_store_n(&grid.synchronized, 1, __ATOMIC_RELAXED);
      return sync_depth_exceeded;
    case __cuferry_get_parameter_buffer:
      return take_parameter_buffer(grid, query.__value);
    case __cuferry_launch_device:
      if (const Status status = check_launch(grid, call)) return status;
      return add_request(grid, operation, call);
    case __cuferry_copy:
    case __cuferry_fill:
      return add_request(grid, operation, call);
    case __cuferry_get_attribute:
      if (query.__value >= grid.device_count) return invalid_device;
      if (query.__which <= 0 || static_cast<uint64_t>(query.__which) >= grid.attribute_count) return invalid_value;
      query.__value = grid.attributes[query.__value * grid.attribute_count + query.__which];
      return success;
    case __cuferry_get_limit:
      if (static_cast<uint64_t>(query.__which) >= grid.limit_count) return unsupported_limit;
      query.__value = grid.limits[query.__which];
      return success;
    case __cuferry_get_device:
      query.__value = grid.device;
      return success;
    case __cuferry_get_device_count:
      query.__value = grid.device_count;
      return success;
    case __cuferry_get_occupancy:
      return find_occupancy(grid, call);
    case __cuferry_set_last_error:
      return static_cast<Status>(query.__which);
    default:
      return invalid_value;
  }
}

// `last` is the calling thread's last error.
inline Status serve(Requests& grid, uint32_t operation, __cuferry_device_call& call, Status& last) {
  const Status before = last;
  if (operation == __cuferry_get_last_error) last = success;
  if (operation == __cuferry_get_last_error || operation == __cuferry_peek_last_error) return before;
  const Status status = perform(grid, operation, call);
  if (status != success) last = status;
  return status;
}

}  // namespace cuferry::amd
