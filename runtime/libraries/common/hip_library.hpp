// One of ROCm's libraries, opened when it is first needed. So cuferry builds, and programs link, without it.
#pragma once

struct ihipStream_t;

namespace cuferry::libraries {

class HipLibrary {
 public:
  // Opens libFILE.so, as in ("hipblas", "cuBLAS"). If it is absent, a line on standard error says what to install.
  HipLibrary(const char* file, const char* stands_for);

  explicit operator bool() const { return handle_ != nullptr; }
  bool has(const char* symbol) const;

  // Null if the library is absent, or lacks the symbol, which a line on standard error then names.
  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(address(symbol));
  }

 private:
  void* address(const char* symbol) const;

  const char* file_;
  void* handle_;
};

// A handle of ROCm's libraries has one workspace, which the work of two streams must not use at once. This makes what
// is put in `later` wait for all that `earlier` holds. HIP's capture allows no such link, so a captured stream gets
// none.
void order_streams(ihipStream_t* earlier, ihipStream_t* later);

}  // namespace cuferry::libraries
