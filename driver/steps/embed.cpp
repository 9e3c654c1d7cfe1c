#include "driver/steps/embed.hpp"

#include <elf.h>

#include <cstring>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

template <class Header>
Header read_at(const std::string& object, std::size_t offset) {
  if (offset > object.size() || object.size() - offset < sizeof(Header)) throw Error("The host object is cut short");
  Header header;
  std::memcpy(&header, object.data() + offset, sizeof header);
  return header;
}

}  // namespace

std::string embed_image(std::string object, const std::string& image) {
  if (!object.starts_with(ELFMAG)) throw Error("The host pass did not write an ELF object");
  const auto file = read_at<Elf64_Ehdr>(object, 0);
  const auto offset_of = [&](std::size_t index) { return file.e_shoff + index * sizeof(Elf64_Shdr); };
  // Section 0 holds the numbers that are too large for the file's header.
  const auto first = read_at<Elf64_Shdr>(object, offset_of(0));
  const std::size_t count = file.e_shnum != 0 ? file.e_shnum : first.sh_size;
  const auto names =
      read_at<Elf64_Shdr>(object, offset_of(file.e_shstrndx != SHN_XINDEX ? file.e_shstrndx : first.sh_link));

  for (std::size_t index = 1; index < count; ++index) {
    auto section = read_at<Elf64_Shdr>(object, offset_of(index));
    const std::string_view name = &object.at(names.sh_offset + section.sh_name);
    if (name != ".nv_fatbin" && name != "__nv_relfatbin") continue;
    // The section holds the placeholder alone, and code refers only to its start, so it can move to the end.
    object.append(-object.size() % 16, '\0');
    section.sh_offset = object.size();
    section.sh_size = image.size();
    std::memcpy(object.data() + offset_of(index), &section, sizeof section);
    return object + image;
  }
  return object;
}

}  // namespace cuferry::driver
