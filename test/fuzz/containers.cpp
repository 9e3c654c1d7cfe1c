// Fuzzes what a device link reads: objects, archives, and the containers of relocatable code in them.
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include "lowering/diagnostics.hpp"
#include "lowering/link/inputs.hpp"
#include "test/fuzz/fuzzer.hpp"

namespace cuferry::fuzz {
namespace {

constexpr std::size_t size_offset = 16, hash_offset = 24, header_size = 32;

/// Mutations would never get past a container's hash.
std::string resealed(std::string container) {
  const llvm::StringRef body = llvm::StringRef(container).substr(header_size);
  llvm::support::endian::write64le(&container[size_offset], body.size());
  llvm::support::endian::write64le(&container[hash_offset], llvm::xxh3_64bits(body));
  return container;
}

void read(std::string_view bytes) try {
  for (const lowering::Unit& unit : lowering::read_link_inputs({saved("a", bytes)}).units) {
    check(unit.bitcode.size() <= bytes.size());
  }
} catch (const lowering::Failure&) {
  return;
}

}  // namespace

void try_input(std::string_view input) {
  // A thin archive names other files.
  if (input.starts_with("!<thin>")) return;
  read(input);
  if (lowering::is_container(input) && input.size() > header_size) read(resealed(std::string(input)));
}

}  // namespace cuferry::fuzz
