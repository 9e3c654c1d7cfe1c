// Writes the uncompressed offload bundle that amd_bundle.h describes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "abi/amd_bundle.h"

namespace cuferry::amd {

// Each has a name and its contents.
using BundleEntries = std::vector<std::pair<std::string, std::string_view>>;

inline std::string offload_bundle(const BundleEntries& entries, std::uint64_t alignment) {
  const auto aligned = [&](std::uint64_t offset) { return (offset + alignment - 1) / alignment * alignment; };
  std::string image = bundle_magic;
  const auto put = [&](std::uint64_t number) { image.append(reinterpret_cast<const char*>(&number), sizeof number); };
  put(entries.size());
  std::uint64_t end = image.size();
  for (const auto& [name, bytes] : entries) end += 3 * sizeof(std::uint64_t) + name.size();
  for (const auto& [name, bytes] : entries) {
    for (const std::uint64_t field : {aligned(end), bytes.size(), name.size()}) put(field);
    image += name;
    end = aligned(end) + bytes.size();
  }
  for (const auto& [name, bytes] : entries) {
    image.resize(aligned(image.size()));
    image += bytes;
  }
  return image;
}

}  // namespace cuferry::amd
