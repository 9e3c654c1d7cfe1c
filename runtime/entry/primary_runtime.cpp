// Copies find each other through an ELF note, since a program does not export its symbols. The note and the record
// that it points at are shared with every other version of the runtime, and can never change.
#include "runtime/entry/primary_runtime.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstring>
#include <span>

#include "runtime/api/functions.hpp"
#include "runtime/platform/platform.hpp"
#include "runtime/platform/support.hpp"

namespace cuferry::runtime {

struct RuntimeCopy {
  std::atomic<const RuntimeCopy*> serving;
  const char* platform;
  void* (*find_function)(const char* symbol);
};

__attribute__((used)) constinit RuntimeCopy this_copy __asm__("cuferry_runtime_copy"){nullptr, platform_name,
                                                                                      find_function};

namespace {

constexpr char note_name[8] = "cuferry";

// The note's content is the distance from itself to the record.
__asm__(R"(
  .pushsection .note.cuferry, "a", %note
  .balign 4
  .long 8, 4, 1
  .asciz "cuferry"
  .long cuferry_runtime_copy - .
  .popsection
)");

const RuntimeCopy* serving_copy_in_notes(const char* notes, std::size_t size) {
  for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
    const char* name = notes + at + sizeof note;
    at += sizeof note + round_up(note.n_namesz, 4) + round_up(note.n_descsz, 4);
    if (at > size || note.n_type != 1 || note.n_namesz != sizeof note_name ||
        std::memcmp(name, note_name, sizeof note_name) != 0)
      continue;
    const char* content = name + sizeof note_name;
    const auto& copy = *reinterpret_cast<const RuntimeCopy*>(content + *reinterpret_cast<const std::int32_t*>(content));
    // A copy that serves has been relocated, which another one may not have been yet.
    if (copy.serving == &copy && std::strcmp(copy.platform, platform_name) == 0) return &copy;
  }
  return nullptr;
}

int adopt_serving_copy(dl_phdr_info* object, std::size_t, void*) {
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* notes = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
    if (const RuntimeCopy* copy = serving_copy_in_notes(notes, segment.p_memsz)) {
      this_copy.serving = copy;
      return 1;
    }
  }
  return 0;
}

// The loader holds a recursive lock while it calls back, and that is the only lock which all copies know.
int elect_under_loader_lock(dl_phdr_info*, std::size_t, void*) {
  if (!dl_iterate_phdr(adopt_serving_copy, nullptr)) this_copy.serving = &this_copy;
  return 1;
}

void choose_primary() {
  dl_iterate_phdr(elect_under_loader_lock, nullptr);
  if (this_copy.serving != &this_copy) return;
  // The other copies and the runtime's threads need this one after its library is closed.
  Dl_info unused;
  link_map* library = nullptr;
  if (dladdr1(&this_copy, &unused, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) && *library->l_name) {
    dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

}  // namespace

void* find_serving_function(const char* symbol) {
  if (!this_copy.serving) choose_primary();
  return this_copy.serving.load()->find_function(symbol);
}

}  // namespace cuferry::runtime
