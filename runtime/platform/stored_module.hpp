// What the platforms' module files have in common: their text form, and the reasons for refusing one.
#pragma once

#include "runtime/platform/platform.hpp"

namespace cuferry::runtime {

// The limit of a module whose size is not given.
inline constexpr std::size_t largest_module = std::size_t{1} << 32;

// Thrown while a module is read. The reason continues a sentence that starts with the module's origin.
struct Refusal {
  cudaError_t code;
  std::string reason;
};

void expect_intact(bool condition);
[[noreturn]] void refuse_foreign(cudaError_t code, const std::string& kind);
[[noreturn]] void refuse_version(std::string_view found, std::string_view wanted);

// Prints the reason, or adds it to the source's log.
[[noreturn]] void refuse(const ImageSource& source, const Refusal& refusal);

// A module, taken out of its text form if it has one. Throws Refusal for what is no module of any platform of ours.
class StoredModule {
 public:
  explicit StoredModule(const ImageSource& source);
  StoredModule(const StoredModule&) = delete;

  // An ELF file or an offload bundle, whose size may be a guess. Empty if there is only IR.
  std::string_view code() const { return code_; }
  // PTX, or containers. Empty if there is code, which may carry IR itself.
  std::string_view ir() const { return ir_; }

 private:
  bool take_binary(std::string_view bytes, bool is_size_known);

  std::string decoded_;
  std::string_view code_, ir_;
};

// It reads no further than the first difference, as the size may be a guess.
bool has_magic(std::string_view bytes, std::string_view magic);

// Has the compiler make code of a module's IR. `reason` says why that is needed, unless the module has no code at all.
// Throws Refusal. Blocks.
std::string compile_ir(std::string_view ir, const ImageSource& source, const std::string& architecture,
                       const std::string& reason);

}  // namespace cuferry::runtime
