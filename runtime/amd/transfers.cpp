// A box becomes as few calls as its gaps allow.
#include "runtime/amd/transfers.hpp"

namespace cuferry::runtime {
namespace {

// Joins slices that follow each other without a gap on both sides, and then rows that do.
cudaExtent joined(cudaExtent extent, const Place& a, const Place& b) {
  const auto slices_touch = [&](const Place& place) { return place.slice_pitch == place.row_pitch * extent.height; };
  if (extent.depth > 1 && slices_touch(a) && slices_touch(b)) extent = {extent.width, extent.height * extent.depth, 1};
  if (a.row_pitch == extent.width && b.row_pitch == extent.width)
    return {extent.width * extent.height, 1, extent.depth};
  return extent;
}

void fill_row(char* row, std::size_t bytes, const Fill& fill, hip::Stream stream) {
  const hip::Runtime& hip = hip::runtime();
  if (fill.value_bytes == 1) hip.fill_8(row, fill.value & 0xFF, bytes, stream);
  if (fill.value_bytes == 2) hip.fill_16(row, fill.value, bytes / 2, stream);
  if (fill.value_bytes == 4) hip.fill_32(row, fill.value, bytes / 4, stream);
}

}  // namespace

void start_copy(const Copy& copy, hip::Stream stream) {
  const hip::Runtime& hip = hip::runtime();
  const auto [width, height, depth] = joined(copy.extent, copy.to, copy.from);
  for (std::size_t z = 0; z < depth && width && height; ++z) {
    char* to = copy.to.address + z * copy.to.slice_pitch;
    const char* from = copy.from.address + z * copy.from.slice_pitch;
    if (height == 1)
      hip.copy(to, from, width, hip::copy_by_address, stream);
    else
      hip.copy_rows(to, copy.to.row_pitch, from, copy.from.row_pitch, width, height, hip::copy_by_address, stream);
  }
}

void start_fill(const Fill& fill, hip::Stream stream) {
  const auto [width, height, depth] = joined(fill.extent, fill.to, fill.to);
  const std::uint64_t low_byte = fill.value & 0xFF;
  bool bytes_agree = true;
  for (unsigned i = 1; i < fill.value_bytes; ++i) bytes_agree &= (fill.value >> 8 * i & 0xFF) == low_byte;
  for (std::size_t z = 0; z < depth && width; ++z) {
    char* slice = fill.to.address + z * fill.to.slice_pitch;
    if (height > 1 && bytes_agree) {
      hip::runtime().fill_rows(slice, fill.to.row_pitch, low_byte, width, height, stream);
    } else {
      for (std::size_t y = 0; y < height; ++y) fill_row(slice + y * fill.to.row_pitch, width, fill, stream);
    }
  }
}

}  // namespace cuferry::runtime
