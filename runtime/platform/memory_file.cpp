// Each is a memfd that is sealed against shrinking, so that no process can take pages from under another's mapping.
#include "runtime/platform/memory_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "runtime/platform/error.hpp"

namespace cuferry::runtime {
namespace {

void expect_from_system(bool done) {
  if (done) return;
  require(errno != ENOMEM && errno != ENOSPC, cudaErrorMemoryAllocation);
  fail(cudaErrorOperatingSystem, std::string("cannot share memory: ") + std::strerror(errno));
}

// /proc may belong to another namespace than getpid().
int own_process() {
  char number[32] = {};
  return readlink("/proc/self", number, sizeof number - 1) > 0 ? std::strtol(number, nullptr, 10) : getpid();
}

struct stat status_of(int descriptor) {
  struct stat status{};
  expect_from_system(fstat(descriptor, &status) == 0);
  return status;
}

bool is_memory_file(int descriptor) {
  const int seals = fcntl(descriptor, F_GET_SEALS);
  return seals != -1 && (seals & F_SEAL_SHRINK);
}

}  // namespace

MemoryFile::MemoryFile(std::size_t size) : MemoryFile() {
  descriptor_ = memfd_create("cuferry-shared", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  expect_from_system(descriptor_ >= 0 && fcntl(descriptor_, F_ADD_SEALS, F_SEAL_SHRINK) == 0);
  grow(size);
}

MemoryFile::MemoryFile(const Name& name) : MemoryFile() {
  require(name.process != own_process(), cudaErrorDeviceUninitialized);
  const std::string path = "/proc/" + std::to_string(name.process) + "/fd/" + std::to_string(name.descriptor);
  // The numbers of processes and descriptors are used again, and opening some other file might have effects.
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  expect_from_system(exists || errno == ENOENT);
  require(exists && S_ISREG(status.st_mode) && status.st_ino == name.inode);
  descriptor_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
  expect_from_system(descriptor_ >= 0);
  require(is_memory_file(descriptor_));
}

std::shared_ptr<MemoryFile> MemoryFile::adopt(int descriptor) {
  require(is_memory_file(descriptor));
  std::shared_ptr<MemoryFile> file(new MemoryFile);
  file->descriptor_ = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  expect_from_system(file->descriptor_ >= 0);
  return file;
}

MemoryFile::~MemoryFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

MemoryFile::Name MemoryFile::name() const { return {status_of(descriptor_).st_ino, own_process(), descriptor_}; }

std::size_t MemoryFile::size() const { return status_of(descriptor_).st_size; }

int MemoryFile::duplicate() const {
  const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  expect_from_system(copy >= 0);
  return copy;
}

void MemoryFile::grow(std::size_t size) const { expect_from_system(ftruncate(descriptor_, size) == 0); }

void MemoryFile::read(std::size_t offset, void* to, std::size_t size) const {
  require(pread(descriptor_, to, size, offset) == static_cast<ssize_t>(size));
}

void MemoryFile::write(std::size_t offset, const void* from, std::size_t size) const {
  require(pwrite(descriptor_, from, size, offset) == static_cast<ssize_t>(size), cudaErrorMemoryAllocation);
}

bool MemoryFile::discard(std::size_t offset, std::size_t size) const {
  return fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size) == 0;
}

std::shared_ptr<void> MemoryFile::map(std::size_t offset, std::size_t size) const {
  const std::size_t whole = this->size(), lead = offset % getpagesize();
  require(size > 0 && offset <= whole && size <= whole - offset);
  void* pages = mmap(nullptr, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, offset - lead);
  expect_from_system(pages != MAP_FAILED);
  return {static_cast<char*>(pages) + lead, [pages, length = lead + size](void*) { munmap(pages, length); }};
}

void MemoryFile::map_over(void* address, std::size_t offset, std::size_t size, int protection) const {
  expect_from_system(mmap(address, size, protection, MAP_SHARED | MAP_FIXED, descriptor_, offset) == address);
}

}  // namespace cuferry::runtime
