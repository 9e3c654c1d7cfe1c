// Tells the kinds of input apart by their first bytes.
#include "lowering/link/modules.hpp"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/DataExtractor.h>

#include "abi/amd_bundle.h"
#include "abi/cpu_module.h"
#include "abi/portable_module.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering {
namespace {

llvm::StringRef ir_in_shared_object(llvm::StringRef image) {
  const auto elf = llvm::expectedToOptional(llvm::object::ObjectFile::createELFObjectFile({image, ""}));
  if (!elf) return "";
  for (const auto& section : (*elf)->sections()) {
    if (llvm::expectedToOptional(section.getName()) == cuferry::cpu::ir_section)
      return llvm::expectedToOptional(section.getContents()).value_or("");
  }
  return "";
}

llvm::StringRef ir_in_bundle(llvm::StringRef image) {
  llvm::DataExtractor table(image, /*IsLittleEndian=*/true, sizeof(void*));
  llvm::DataExtractor::Cursor at(sizeof cuferry::amd::bundle_magic - 1);
  llvm::StringRef found;
  for (std::uint64_t left = table.getU64(at); left > 0 && at; --left) {
    const std::uint64_t offset = table.getU64(at), size = table.getU64(at), name_length = table.getU64(at);
    if (table.getBytes(at, name_length) == cuferry::amd::ir_entry) found = image.substr(offset, size);
  }
  llvm::consumeError(at.takeError());
  return found;
}

bool is_image(llvm::StringRef bytes) {
  return bytes.starts_with(llvm::ELF::ElfMagic) || bytes.starts_with(cuferry::amd::bundle_magic);
}

std::vector<Unit> units_in_image(llvm::StringRef image, const std::string& origin) {
  const llvm::StringRef containers = is_container(image)                      ? image
                                     : image.starts_with(llvm::ELF::ElfMagic) ? ir_in_shared_object(image)
                                                                              : ir_in_bundle(image);
  if (containers.empty()) {
    throw Failure("'" + origin +
                  "' has only machine code, which cannot be linked; compile it with this toolkit and -rdc=true");
  }
  return unpack_containers(containers, origin);
}

void loosen(Precision& own, const Precision& asked) {
  own.flush_denormals |= asked.flush_denormals;
  own.approximate_divide |= asked.approximate_divide;
  own.approximate_sqrt |= asked.approximate_sqrt;
  own.contract &= asked.contract;
}

}  // namespace

LinkInputs read_modules(const std::vector<std::string>& paths, const Options& options) {
  LinkInputs inputs;
  std::vector<std::string> objects;
  for (const std::string& path : paths) {
    const llvm::StringRef bytes = inputs.storage.emplace_back(read_file(path))->getBuffer();
    const llvm::file_magic kind = llvm::identify_magic(bytes);
    if (kind == llvm::file_magic::archive || kind == llvm::file_magic::elf_relocatable) {
      objects.push_back(path);
    } else if (is_container(bytes)) {
      for (Unit& unit : unpack_containers(bytes, path)) {
        loosen(unit.options.precision, options.precision);
        inputs.units.push_back(std::move(unit));
      }
    } else if (is_image(bytes)) {
      llvm::append_range(inputs.units, units_in_image(bytes, path));
    } else if (kind != llvm::file_magic::bitcode && !portable::version_of_text(bytes).empty()) {
      const std::optional<std::string> image = portable::module_in_text(bytes);
      if (!image) throw Failure("'" + path + "' is damaged, or from a later cuferry; compile it again");
      const auto& kept = inputs.storage.emplace_back(llvm::MemoryBuffer::getMemBufferCopy(*image));
      llvm::append_range(inputs.units, units_in_image(kept->getBuffer(), path));
    } else {
      Unit& unit = inputs.units.emplace_back(Unit{path, options, bytes});
      // Each instruction of PTX says for itself how it rounds.
      if (kind != llvm::file_magic::bitcode && !bytes.contains("target triple")) unit.options.precision = {};
    }
  }
  LinkInputs relocatable = read_link_inputs(objects);
  llvm::append_range(inputs.units, relocatable.units);
  llvm::move(relocatable.storage, std::back_inserter(inputs.storage));
  return inputs;
}

}  // namespace cuferry::lowering
