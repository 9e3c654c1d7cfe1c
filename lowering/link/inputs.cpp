// Reads objects and archives.
#include "lowering/link/inputs.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>

#include <set>

#include "lowering/diagnostics.hpp"
#include "lowering/ptx/module/reader.hpp"

namespace cuferry::lowering {
namespace {

[[noreturn]] void unreadable(const std::string& origin, llvm::Error error) {
  throw Failure("cannot read '" + origin + "': " + llvm::toString(std::move(error)));
}

template <class T>
T checked(llvm::Expected<T> value, const std::string& origin) {
  if (!value) unreadable(origin, value.takeError());
  return std::move(*value);
}

struct DeviceObject {
  std::string origin;
  std::vector<llvm::StringRef> sections;
  std::vector<std::string> module_ids;
  bool needs_registration = true;
};

class Reader {
 public:
  void read(llvm::MemoryBufferRef file, const std::string& origin, const Options& options) {
    const llvm::file_magic kind = llvm::identify_magic(file.getBuffer());
    if (kind == llvm::file_magic::archive) {
      read_archive(file, origin);
    } else if (kind == llvm::file_magic::elf_relocatable) {
      read_object(file, origin);
    } else if (is_container(file.getBuffer())) {
      objects_.push_back({origin, {keep(file.getBuffer())}, {}, false});
    } else if (ptx::is_module(file.getBuffer())) {
      inputs_.units.push_back({origin, options, keep(file.getBuffer())});
    }
  }

  LinkInputs finish() {
    // Build systems name a library several times to settle the order of the host link.
    std::set<std::pair<std::vector<std::string>, std::vector<llvm::StringRef>>> seen;
    llvm::StringSet<> listed;
    for (DeviceObject& object : objects_) {
      std::erase_if(object.module_ids, [&](const std::string& id) { return served_.contains(id); });
      if (object.needs_registration && object.module_ids.empty()) continue;
      if (!seen.emplace(object.module_ids, object.sections).second) continue;
      for (const llvm::StringRef section : object.sections) {
        llvm::append_range(inputs_.units, unpack_containers(section, object.origin));
      }
      for (const std::string& id : object.module_ids) {
        if (listed.insert(id).second) inputs_.module_ids.push_back(id);
      }
    }
    return std::move(inputs_);
  }

 private:
  llvm::StringRef keep(llvm::StringRef bytes) {
    return inputs_.storage.emplace_back(llvm::MemoryBuffer::getMemBufferCopy(bytes))->getBuffer();
  }

  void read_archive(llvm::MemoryBufferRef file, const std::string& origin) {
    const auto archive = checked(llvm::object::Archive::create(file), origin);
    llvm::Error error = llvm::Error::success();
    std::vector<llvm::object::Archive::Child> members;
    for (const auto& member : archive->children(error)) members.push_back(member);
    if (error) unreadable(origin, std::move(error));
    for (const auto& member : members) {
      const std::string name = origin + ":" + checked(member.getName(), origin).str();
      const llvm::MemoryBufferRef contents = checked(member.getMemoryBufferRef(), name);
      if (llvm::identify_magic(contents.getBuffer()) == llvm::file_magic::elf_relocatable) read_object(contents, name);
    }
  }

  void read_object(llvm::MemoryBufferRef file, const std::string& origin) {
    const auto elf = checked(llvm::object::ObjectFile::createELFObjectFile(file), origin);
    DeviceObject object{origin};
    for (const auto& section : elf->sections()) {
      if (checked(section.getName(), origin) == "__nv_relfatbin") {
        object.sections.push_back(keep(checked(section.getContents(), origin)));
      }
    }
    for (const auto& symbol : elf->symbols()) {
      llvm::StringRef name = checked(symbol.getName(), origin);
      if (!name.consume_front(registration_prefix)) continue;
      if (checked(symbol.getFlags(), origin) & llvm::object::SymbolRef::SF_Undefined) {
        object.module_ids.push_back(name.str());
      } else {
        served_.insert(name);
      }
    }
    if (!object.sections.empty()) objects_.push_back(std::move(object));
  }

  std::vector<DeviceObject> objects_;
  llvm::StringSet<> served_;
  LinkInputs inputs_;
};

}  // namespace

std::unique_ptr<llvm::MemoryBuffer> read_file(const std::string& path) {
  return checked(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path)), path);
}

LinkInputs read_link_inputs(const std::vector<std::string>& paths, const Options& options) {
  Reader reader;
  for (const std::string& path : paths) reader.read(read_file(path)->getMemBufferRef(), path, options);
  return reader.finish();
}

}  // namespace cuferry::lowering
