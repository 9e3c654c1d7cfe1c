// Relocatable device code for compilers whose only device link also merges the host code of its inputs.
// `nvcc -dc` then writes an object that defines nothing, and holds the compiler's own. The device link takes those out
// and merges them, so the host link meets each definition once.
#pragma once

#include "driver/support/text.hpp"

namespace cuferry::driver {

struct HeldObject {
  /// The object or archive that holds it.
  std::string file;
  std::size_t offset = 0;
  std::size_t size = 0;
  std::string digest;
};

/// Text that every holding object and every merged one contains.
inline const std::string held_object_marker = "cuferry held object ";

/// Assembly for an object that holds the file at `path`, whose bytes are `content`.
std::string holder_assembly(const std::string& path, const std::string& content);

/// Appended to a merged object, to say which held ones it already contains.
std::string merge_record(const Words& digests);

/// What `files` hold, once each, without what one of them that is not an archive has merged already.
std::vector<HeldObject> objects_held_in(const Words& files);

}  // namespace cuferry::driver
