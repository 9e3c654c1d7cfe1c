// Hints about managed memory. They change no result, and programs can read them back.
#include <unistd.h>

#include <algorithm>

#include "runtime/api/allocations.hpp"
#include "runtime/api/stream.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {

struct ManagedHints {
  struct Range {
    bool read_mostly = false;
    cudaMemLocation preferred{}, prefetched{};
    std::set<int> accessed_by;
  };

  // Cuts the ranges at both ends of the pages that hold these bytes, and lists those between.
  std::vector<Range*> ranges_of(const void* pointer, std::size_t size) {
    const std::uintptr_t page = getpagesize(), begin = address_of(pointer);
    const auto cut = [&](std::uintptr_t at) {
      return ranges.emplace(at, std::prev(ranges.upper_bound(at))->second).first;
    };
    std::vector<Range*> found;
    for (auto range = cut(begin - begin % page), end = cut(round_up(begin + size, page)); range != end; ++range)
      found.push_back(&range->second);
    return found;
  }

  std::map<std::uintptr_t, Range> ranges{{0, {}}};  // each lasts until the next
};

namespace {

using Ranges = std::vector<ManagedHints::Range*>;

Ranges hints_for(const void* pointer, std::size_t size) {
  Allocation* found = allocation_at(pointer);
  require(found && found->managed() && size > 0 && spans(*found, pointer, size));
  if (!found->hints) found->hints = std::make_shared<ManagedHints>();
  return found->hints->ranges_of(pointer, size);
}

void require_location(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
}

cudaMemLocation location_of(int ordinal) {
  return {ordinal == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, ordinal};
}

int ordinal_of(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

// The place that all ranges have, or else none.
cudaMemLocation common_location(const Ranges& ranges, cudaMemLocation ManagedHints::Range::* which) {
  const cudaMemLocation first = ranges.front()->*which;
  const bool is_common = std::ranges::all_of(ranges, [&](const auto* range) {
    return (range->*which).type == first.type && ordinal_of(range->*which) == ordinal_of(first);
  });
  return is_common && first.type != cudaMemLocationTypeInvalid ? first : cudaMemLocation{{}, cudaInvalidDeviceId};
}

int single_attribute(const Ranges& ranges, cudaMemRangeAttribute attribute) {
  const auto preferred = common_location(ranges, &ManagedHints::Range::preferred);
  const auto prefetched = common_location(ranges, &ManagedHints::Range::prefetched);
  const auto ordinal = [](cudaMemLocation place) { return place.type ? ordinal_of(place) : cudaInvalidDeviceId; };
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      return std::ranges::all_of(ranges, &ManagedHints::Range::read_mostly);
    case cudaMemRangeAttributePreferredLocation:
      return ordinal(preferred);
    case cudaMemRangeAttributeLastPrefetchLocation:
      return ordinal(prefetched);
    case cudaMemRangeAttributePreferredLocationType:
      return preferred.type;
    case cudaMemRangeAttributePreferredLocationId:
      return preferred.id;
    case cudaMemRangeAttributeLastPrefetchLocationType:
      return prefetched.type;
    case cudaMemRangeAttributeLastPrefetchLocationId:
      return prefetched.id;
    default:
      fail(cudaErrorInvalidValue);
  }
}

}  // namespace

void api::cudaMemAdvise_v2(const void* pointer, std::size_t size, cudaMemoryAdvise advice, cudaMemLocation location) {
  const Ranges ranges = hints_for(pointer, size);
  require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
  if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy) require_location(location);
  for (auto* range : ranges) {
    if (advice <= cudaMemAdviseUnsetReadMostly) range->read_mostly = advice == cudaMemAdviseSetReadMostly;
    if (advice == cudaMemAdviseSetPreferredLocation) range->preferred = location;
    if (advice == cudaMemAdviseUnsetPreferredLocation) range->preferred = {};
    if (advice == cudaMemAdviseSetAccessedBy) range->accessed_by.insert(ordinal_of(location));
    if (advice == cudaMemAdviseUnsetAccessedBy) range->accessed_by.erase(ordinal_of(location));
  }
  if (device().migrates_memory) platform().advise(pointer, size, advice, ordinal_of(location));
}

void api::cudaMemAdvise(const void* pointer, std::size_t size, cudaMemoryAdvise advice, int ordinal) {
  api::cudaMemAdvise_v2(pointer, size, advice, location_of(ordinal));
}

void api::cudaMemPrefetchAsync_v2(const void* pointer, std::size_t size, cudaMemLocation location, unsigned flags,
                                  cudaStream_t handle) {
  const auto stream = find_healthy_stream(handle);
  require(flags == 0);
  const Ranges ranges = hints_for(pointer, size);
  require_location(location);
  for (auto* range : ranges) range->prefetched = location;
  if (device().migrates_memory && !stream->capture) submit(*stream, Prefetch{pointer, size, ordinal_of(location)});
}

void api::cudaMemPrefetchAsync(const void* pointer, std::size_t size, int ordinal, cudaStream_t stream) {
  api::cudaMemPrefetchAsync_v2(pointer, size, location_of(ordinal), 0, stream);
}

void api::cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t size, unsigned flags) {
  find_healthy_stream(stream);
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle);
  hints_for(pointer, size ? size : 1);
}

void api::cudaMemRangeGetAttribute(void* value, std::size_t bytes, cudaMemRangeAttribute attribute, const void* pointer,
                                   std::size_t size) {
  const Ranges ranges = hints_for(pointer, size);
  require(value && bytes > 0 && bytes % sizeof(int) == 0);
  const std::span results(static_cast<int*>(value), bytes / sizeof(int));
  if (attribute != cudaMemRangeAttributeAccessedBy) {
    require(results.size() == 1);
    results.front() = single_attribute(ranges, attribute);
    return;
  }
  std::vector<int> common;
  for (const int ordinal : ranges.front()->accessed_by) {
    if (std::ranges::all_of(ranges, [&](const auto* range) { return range->accessed_by.contains(ordinal); }))
      common.push_back(ordinal);
  }
  common.resize(results.size(), cudaInvalidDeviceId);
  std::ranges::copy(common, results.begin());
}

void api::cudaMemRangeGetAttributes(void** values, std::size_t* bytes, cudaMemRangeAttribute* attributes,
                                    std::size_t count, const void* pointer, std::size_t size) {
  require(values && bytes && attributes && count > 0);
  for (std::size_t i = 0; i < count; ++i)
    api::cudaMemRangeGetAttribute(values[i], bytes[i], attributes[i], pointer, size);
}

}  // namespace cuferry::runtime
