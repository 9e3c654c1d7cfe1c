// A module is an ELF shared object, or the text form of one.
#include "runtime/cpu/module_file.hpp"

#include <elf.h>

#include <array>
#include <cstring>

#include "runtime/platform/stored_module.hpp"

namespace cuferry::runtime {
namespace {

class Elf {
 public:
  Elf(const char* data, std::size_t limit) : data_(data), limit_(limit), header_(read<Elf64_Ehdr>(0)) {
    if (header_.e_machine == EM_CUDA) refuse_foreign(cudaErrorNoKernelImageForDevice, "a cubin for an NVIDIA GPU");
    if (header_.e_machine != EM_X86_64) refuse_foreign(cudaErrorNoKernelImageForDevice, "code for another processor");
    expect_intact(header_.e_ident[EI_CLASS] == ELFCLASS64 && header_.e_shentsize == sizeof(Elf64_Shdr));
    if (header_.e_type != ET_DYN) refuse_foreign(cudaErrorInvalidKernelImage, "an object file or a program");
    expect_intact(header_.e_phentsize == sizeof(Elf64_Phdr));
    // The linker writes the section table last, so it gives the size, and the rest must lie before its end.
    expect_inside(header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
    limit_ = header_.e_shoff + header_.e_shnum * sizeof(Elf64_Shdr);
    for (unsigned i = 0; i < header_.e_phnum; ++i) {
      const auto segment = read<Elf64_Phdr>(header_.e_phoff + i * sizeof(Elf64_Phdr));
      expect_inside(segment.p_offset, segment.p_filesz);
    }
    expect_intact(section(header_.e_shstrndx).sh_type == SHT_STRTAB);
  }

  std::size_t size() const { return limit_; }

  cpu::Module descriptor() const {
    for (unsigned i = 0; i < header_.e_shnum; ++i) {
      const Elf64_Shdr symbols = section(i);
      if (symbols.sh_type != SHT_DYNSYM) continue;
      const Elf64_Shdr names = section(symbols.sh_link);
      for (std::size_t at = 0; at < symbols.sh_size; at += sizeof(Elf64_Sym)) {
        const auto symbol = read<Elf64_Sym>(symbols.sh_offset + at);
        const auto name = read<std::array<char, sizeof cpu::module_symbol>>(names.sh_offset + symbol.st_name);
        if (std::memcmp(name.data(), cpu::module_symbol, name.size()) != 0) continue;
        const Elf64_Shdr home = section(symbol.st_shndx);
        const std::size_t offset = home.sh_offset + symbol.st_value - home.sh_addr;
        const auto version = read<std::uint32_t>(offset);
        if (!cpu::is_readable(version)) refuse_version(std::to_string(version), std::to_string(cpu::abi_version));
        return read<cpu::Module>(offset);
      }
    }
    refuse_foreign(cudaErrorInvalidKernelImage, "a shared library without kernels");
  }

 private:
  void expect_inside(std::size_t offset, std::size_t size) const {
    expect_intact(offset <= limit_ && size <= limit_ - offset);
  }

  template <class T>
  T read(std::size_t offset) const {
    expect_inside(offset, sizeof(T));
    T value;
    std::memcpy(&value, data_ + offset, sizeof value);
    return value;
  }

  Elf64_Shdr section(unsigned index) const { return read<Elf64_Shdr>(header_.e_shoff + index * sizeof(Elf64_Shdr)); }

  const char* data_;
  std::size_t limit_;
  Elf64_Ehdr header_;
};

bool is_elf(const char* data, std::size_t limit) {
  return limit >= SELFMAG && std::strncmp(data, ELFMAG, SELFMAG) == 0;
}

}  // namespace

ModuleFile::ModuleFile(const ImageSource& source) {
  const char* data = source.data;
  std::size_t limit = source.size.value_or(largest_module);
  try {
    if (!is_elf(data, limit)) {
      decoded_ = decode_module_text(source);
      data = decoded_.data();
      limit = decoded_.size();
      expect_intact(is_elf(data, limit));
    }
    const Elf elf(data, limit);
    elf.descriptor();
    bytes_ = {data, elf.size()};
  } catch (const Refusal& refusal) {
    fail(refusal.code, source.origin + " " + refusal.reason);
  }
}

std::optional<cpu::Module> peek_descriptor(const char* image) {
  try {
    return is_elf(image, largest_module) ? std::optional(Elf(image, largest_module).descriptor()) : std::nullopt;
  } catch (const Refusal&) {
    return std::nullopt;  // the first use of the module reports why
  }
}

}  // namespace cuferry::runtime
