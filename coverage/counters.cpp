// clang's calls for coverage, in terms of g++'s libgcov. clang describes a file's counters only by the calls that write
// them out. Here those calls are made once, at the start, and build the description that libgcov takes from g++'s
// objects. So libgcov writes, merges and resets the counters of CUDA files with all others.
#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace {

struct Counters {
  std::uint32_t count;
  std::int64_t* values;
};

struct Function {
  const void* file;
  std::uint32_t identifier, line_checksum, graph_checksum;
  Counters arcs;
};

// g++ 11 has padding in the place of the checksum. A pointer for each kind of counter follows, and then the Functions.
struct File {
  std::uint32_t version;
  File* next;
  std::uint32_t stamp, checksum;
  const char* name;
};

struct Functions {
  std::uint32_t count;
  Function** list;
};

using Merger = void (*)(std::int64_t*, unsigned);

// The loader runs one constructor at a time.
File* file;
Functions* functions;

// g++ 14 and 15 each added one. The version of g++ 12.2 is the text "B22*".
std::size_t counter_kinds(std::uint32_t version) {
  const unsigned major = ((version >> 24) - 'A') * 10 + ((version >> 16 & 0xff) - '0');
  return major <= 13 ? 8 : major - 5;
}

template <class Type>
Type* present(void* memory) {
  if (!memory) std::abort();
  return static_cast<Type*>(memory);
}

}  // namespace

// Each object of a program has these, and the linker keeps one copy.
#define CUFERRY_BRIDGE extern "C" __attribute__((weak, visibility("hidden")))

// NOLINTBEGIN(bugprone-reserved-identifier): the names are libgcov's.
extern "C" {
void __gcov_init(File*);
void __gcov_exit();
void __gcov_dump();
void __gcov_reset();
void __gcov_merge_add(std::int64_t*, unsigned);
}
// NOLINTEND(bugprone-reserved-identifier)

CUFERRY_BRIDGE void llvm_gcov_init(void (*describe)(), void (* /*reset*/)()) { describe(); }

CUFERRY_BRIDGE void llvm_gcda_start_file(const char* name, std::uint32_t version, std::uint32_t stamp) {
  const std::size_t kinds = counter_kinds(version);
  file = present<File>(std::calloc(1, sizeof(File) + kinds * sizeof(Merger) + sizeof(Functions)));
  *file = {.version = version, .stamp = stamp, .name = name};
  auto* mergers = reinterpret_cast<Merger*>(file + 1);
  mergers[0] = __gcov_merge_add;
  functions = reinterpret_cast<Functions*>(mergers + kinds);
}

CUFERRY_BRIDGE void llvm_gcda_emit_function(std::uint32_t identifier, std::uint32_t line_checksum,
                                            std::uint32_t graph_checksum) {
  const std::size_t count = functions->count++;
  // The list doubles whenever it is full.
  if ((count & (count + 1)) == 0) {
    functions->list =
        present<Function*>(std::realloc(static_cast<void*>(functions->list), 2 * (count + 1) * sizeof(Function*)));
  }
  functions->list[count] = present<Function>(std::malloc(sizeof(Function)));
  *functions->list[count] = {file, identifier, line_checksum, graph_checksum};
}

CUFERRY_BRIDGE void llvm_gcda_emit_arcs(std::uint32_t count, std::int64_t* arcs) {
  functions->list[functions->count - 1]->arcs = {count, arcs};
}

CUFERRY_BRIDGE void llvm_gcda_summary_info() {}
CUFERRY_BRIDGE void llvm_gcda_end_file() { __gcov_init(file); }

// clang calls these around an exec.
CUFERRY_BRIDGE void llvm_writeout_files() { __gcov_dump(); }
CUFERRY_BRIDGE void llvm_reset_counters() { __gcov_reset(); }

// It runs after the program's own destructors, as in g++'s objects. Only the first call writes.
__attribute__((destructor(101))) static void write_counters() { __gcov_exit(); }
