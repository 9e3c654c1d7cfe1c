// Files in memory, which processes share. They are in no folder, so nothing is left when the last user dies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace cuferry::runtime {

class MemoryFile {
 public:
  // By this, a process of the same user opens the file, for as long as its owner has it open.
  struct Name {
    std::uint64_t inode;
    std::int32_t process, descriptor;
  };

  explicit MemoryFile(std::size_t size);
  // Throws cudaErrorInvalidValue for a stale or made-up name, and CUDA's error for a bad context in the owner itself.
  explicit MemoryFile(const Name& name);
  // Takes a copy of a descriptor that another process has passed, which must be of such a file.
  static std::shared_ptr<MemoryFile> adopt(int descriptor);
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile();

  Name name() const;
  std::size_t size() const;
  int duplicate() const;

  void grow(std::size_t size) const;
  void read(std::size_t offset, void* to, std::size_t size) const;
  void write(std::size_t offset, const void* from, std::size_t size) const;
  bool discard(std::size_t offset, std::size_t size) const;  // leaves zeros

  // The mapping outlives the file. The offset need not be a page's.
  std::shared_ptr<void> map(std::size_t offset, std::size_t size) const;
  // Replaces what is at the address.
  void map_over(void* address, std::size_t offset, std::size_t size, int protection) const;

 private:
  MemoryFile() = default;

  int descriptor_ = -1;
};

}  // namespace cuferry::runtime
