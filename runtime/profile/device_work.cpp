// Names each command as the tables and the timeline show it.
#include "runtime/profile/device_work.hpp"

#include <atomic>

#include "runtime/profile/log.hpp"

namespace cuferry::profile {
namespace {

std::string text_of(dim3 size) {
  return std::to_string(size.x) + 'x' + std::to_string(size.y) + 'x' + std::to_string(size.z);
}

std::uint64_t bytes_in(const cudaExtent& extent) { return extent.width * extent.height * extent.depth; }

const char* name_of(cudaMemcpyKind kind) {
  switch (kind) {
    case cudaMemcpyHostToHost:
      return "memcpy HtoH";
    case cudaMemcpyHostToDevice:
      return "memcpy HtoD";
    case cudaMemcpyDeviceToHost:
      return "memcpy DtoH";
    default:
      return "memcpy DtoD";
  }
}

}  // namespace

std::int64_t next_stream() {
  static std::atomic<std::int64_t> streams;
  return streams++;
}

void record_command(const runtime::Command& command, std::int64_t stream, std::int64_t begin, std::int64_t end) {
  if (const auto* launch = std::get_if<runtime::Launch>(&command)) {
    const runtime::Geometry& geometry = launch->geometry;
    const std::string detail = "grid " + text_of(geometry.grid) + ", block " + text_of(geometry.block) +
                               ", dynamic shared bytes " + std::to_string(geometry.shared_bytes);
    record({Kind::kernel, stream, begin, end, 0, detail, launch->kernel->name});
  } else if (const auto* copy = std::get_if<runtime::Copy>(&command)) {
    record({Kind::copy, stream, begin, end, bytes_in(copy->extent), "", name_of(copy->kind)});
  } else if (const auto* fill = std::get_if<runtime::Fill>(&command)) {
    record({Kind::fill, stream, begin, end, bytes_in(fill->extent), "", "memset"});
  }
}

Executor timed(Executor execute) {
  if (!is_on()) return execute;
  return [execute = std::move(execute), stream = next_stream()](runtime::Command& command) {
    const std::int64_t begin = now();
    execute(command);
    record_command(command, stream, begin, now());
  };
}

}  // namespace cuferry::profile
