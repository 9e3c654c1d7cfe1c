// A module is an ELF shared object, or the text form of one.
#include "runtime/cpu/module_file.hpp"

#include <elf.h>

#include <array>
#include <cstring>

#include "runtime/cpu/execution/processor.hpp"

namespace cuferry::runtime {
namespace {

class Elf {
 public:
  Elf(const char* data, std::size_t limit) : data_(data), limit_(limit), header_(read<Elf64_Ehdr>(0)) {
    if (header_.e_machine == EM_CUDA) refuse_foreign(cudaErrorNoKernelImageForDevice, "a cubin for an NVIDIA GPU");
    if (header_.e_machine != cpu::elf_machine)
      refuse_foreign(cudaErrorNoKernelImageForDevice, "code for another processor");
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

  std::string_view ir() const {
    const Elf64_Shdr names = section(header_.e_shstrndx);
    expect_inside(names.sh_offset, names.sh_size);
    const std::string_view all(data_ + names.sh_offset, names.sh_size), wanted(cpu::ir_section, sizeof cpu::ir_section);
    for (unsigned i = 0; i < header_.e_shnum; ++i) {
      const Elf64_Shdr found = section(i);
      if (found.sh_name >= all.size() || !all.substr(found.sh_name).starts_with(wanted)) continue;
      expect_inside(found.sh_offset, found.sh_size);
      return {data_ + found.sh_offset, found.sh_size};
    }
    return {};
  }

  std::optional<cpu::Module> descriptor() const {
    for (unsigned i = 0; i < header_.e_shnum; ++i) {
      const Elf64_Shdr symbols = section(i);
      if (symbols.sh_type != SHT_DYNSYM) continue;
      const Elf64_Shdr names = section(symbols.sh_link);
      for (std::size_t at = 0; at < symbols.sh_size; at += sizeof(Elf64_Sym)) {
        const auto symbol = read<Elf64_Sym>(symbols.sh_offset + at);
        const auto name = read<std::array<char, sizeof cpu::module_symbol>>(names.sh_offset + symbol.st_name);
        if (std::memcmp(name.data(), cpu::module_symbol, name.size()) != 0 || symbol.st_shndx == SHN_UNDEF) continue;
        const Elf64_Shdr home = section(symbol.st_shndx);
        const std::size_t offset = home.sh_offset + symbol.st_value - home.sh_addr;
        const auto version = read<std::uint32_t>(offset);
        if (!cpu::is_readable(version)) refuse_version(std::to_string(version), std::to_string(cpu::abi_version));
        return read<cpu::Module>(offset);
      }
    }
    return std::nullopt;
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

}  // namespace

ModuleFile::ModuleFile(const ImageSource& source) : stored_(source), ir_(stored_.ir()) {
  const std::string_view code = stored_.code();
  if (code.empty()) return;
  if (!has_magic(code, ELFMAG)) refuse_foreign(cudaErrorNoKernelImageForDevice, "code for AMD GPUs");
  const Elf elf(code.data(), code.size());
  ir_ = elf.ir();
  if (elf.descriptor()) bytes_ = code.substr(0, elf.size());
  if (bytes_.empty() && ir_.empty()) refuse_foreign(cudaErrorInvalidKernelImage, "a shared library without kernels");
}

std::optional<cpu::Module> peek_descriptor(const char* image) {
  try {
    return has_magic({image, largest_module}, ELFMAG) ? Elf(image, largest_module).descriptor() : std::nullopt;
  } catch (const Refusal&) {
    return std::nullopt;  // the first use of the module reports why
  }
}

}  // namespace cuferry::runtime
