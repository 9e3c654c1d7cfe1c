// The mock HIP runtime's loader. It lays out a real AMD code object in memory and finds its symbols.
#pragma once

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <string>

class CodeObject {
 public:
  static bool is_one(const void* image) {
    const auto* header = static_cast<const Elf64_Ehdr*>(image);
    return std::strncmp(static_cast<const char*>(image), ELFMAG, SELFMAG) == 0 && header->e_machine == EM_AMDGPU;
  }

  CodeObject(const void* image, char* (*allocate)(size_t)) {
    const char* bytes = static_cast<const char*>(image);
    const auto& header = *static_cast<const Elf64_Ehdr*>(image);
    machine = header.e_flags & 0xFF;
    const auto* sections = reinterpret_cast<const Elf64_Shdr*>(bytes + header.e_shoff);
    size_t size = 0;
    for (int i = 0; i < header.e_shnum; ++i) size = std::max<size_t>(size, sections[i].sh_addr + sections[i].sh_size);
    char* memory = static_cast<char*>(std::memset(allocate(size), 0, size));
    for (const Elf64_Shdr* section = sections; section != sections + header.e_shnum; ++section) {
      const char* content = bytes + section->sh_offset;
      if ((section->sh_flags & SHF_ALLOC) && section->sh_type != SHT_NOBITS)
        std::memcpy(memory + section->sh_addr, content, section->sh_size);
      if (section->sh_type != SHT_DYNSYM) continue;
      const auto* symbol = reinterpret_cast<const Elf64_Sym*>(content);
      for (size_t left = section->sh_size / sizeof *symbol; left > 0; --left, ++symbol)
        symbols[bytes + sections[section->sh_link].sh_offset + symbol->st_name] = memory + symbol->st_value;
    }
  }

  char* find(const std::string& name) const { return symbols.contains(name) ? symbols.at(name) : nullptr; }

  int machine;  // EF_AMDGPU_MACH
  std::map<std::string, char*> symbols;
};
