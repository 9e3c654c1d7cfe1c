// What NVRTC and nvJitLink share: the compiler that answers them, and the ways in which they hand results over.
#pragma once

#include <algorithm>
#include <exception>

#include "abi/jit_messages.hpp"

namespace cuferry::rtc {

inline constexpr int major_version = 12, minor_version = 8;

// Any thread may call it.
jit::Message ask(const jit::Message& request);

// Whether a caller's list has that many strings, none of them null.
inline bool are_all_given(const char* const* strings, int count) {
  return count == 0 || (count > 0 && strings && std::find(strings, strings + count, nullptr) == strings + count);
}

// No exception may reach a caller in C.
template <class Result, class Body>
Result guarded(Result out_of_memory, const Body& body) noexcept try {
  return body();
} catch (const std::exception&) {
  return out_of_memory;
}

// A result, of which callers first ask the size and then the bytes. A text's size counts its terminator.
struct Output {
  std::string_view bytes;
  bool is_text;

  std::size_t size() const { return bytes.size() + is_text; }
  void copy_to(void* place) const {
    bytes.copy(static_cast<char*>(place), bytes.size());
    if (is_text) static_cast<char*>(place)[bytes.size()] = '\0';
  }
};

}  // namespace cuferry::rtc
