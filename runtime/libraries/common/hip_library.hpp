// One of ROCm's libraries, opened when it is first needed. So cuferry builds, and programs link, without it.
#pragma once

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

}  // namespace cuferry::libraries
