// Copies and fills: how they are checked, and when the caller waits for them.
#pragma once

#include "runtime/api/stream.hpp"

namespace cuferry::runtime {

// A box in linear memory, which starts at `position`. Its x counts bytes.
Place linear_place(const cudaPitchedPtr& memory, cudaPos position, cudaExtent extent);

// The same in an array.
Place array_place(cudaArray_const_t array, cudaPos position, cudaExtent extent);

CopyOperation describe_copy(Place to, Place from, cudaExtent extent, cudaMemcpyKind kind);
Fill describe_fill(Place to, cudaExtent extent, std::uint64_t value, unsigned value_bytes);

// With no stream, these are the functions whose names do not end in Async.
void transfer(CopyOperation copy, std::optional<cudaStream_t> stream = std::nullopt);
void transfer(const Fill& fill, std::optional<cudaStream_t> stream = std::nullopt);

}  // namespace cuferry::runtime
