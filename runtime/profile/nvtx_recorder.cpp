// The library that NVTX's headers load in a profiled program. Its one function is declared in cuferry/nvtx_calls.h.
#include <pthread.h>
#include <unistd.h>

#include <bit>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "runtime/platform/support.hpp"
#include "runtime/profile/log.hpp"

namespace cuferry::profile {
namespace {

constexpr char keep_text = 'S';

std::string as_utf8(const wchar_t* wide) {
  std::string text;
  for (; *wide; ++wide) {
    const auto code = std::bit_cast<std::uint32_t>(*wide);
    const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += static_cast<char>(trailing == 0 ? code : 0xFF80 >> trailing | code >> 6 * trailing);
    for (int left = trailing - 1; left >= 0; --left) text += static_cast<char>(0x80 | (code >> 6 * left & 0x3F));
  }
  return text;
}

struct State {
  std::mutex mutex;
  std::set<std::string> texts;
  /// By thread and domain, while any range is open.
  std::map<std::pair<pid_t, const char*>, int> depths;
  std::int64_t ranges = 0;
};

/// What the caller returns: a handle, a range's number or its depth. Negative for a pop with no push.
std::int64_t update(char kind, const char* domain, const std::string& text) {
  State& state = runtime::immortal<State>();
  const std::lock_guard lock(state.mutex);
  if (kind == keep_text) return reinterpret_cast<std::intptr_t>(state.texts.insert(text).first->c_str());
  if (kind == static_cast<char>(Kind::start)) return ++state.ranges;
  const std::pair key(gettid(), domain);
  if (kind == static_cast<char>(Kind::push)) return state.depths[key]++;
  if (kind != static_cast<char>(Kind::pop)) return 0;
  const int depth = --state.depths[key];
  if (depth <= 0) state.depths.erase(key);
  return depth;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] std::int64_t __cuferry_nvtx_1(char kind, const char* domain,
                                                                        const char* narrow, const wchar_t* wide,
                                                                        std::uint64_t number) {
  const std::string text = wide ? as_utf8(wide) : narrow ? narrow : "";
  const std::int64_t result = update(kind, domain, text);
  if (kind == keep_text || result < 0 || !is_on()) return result;
  const std::int64_t time = now();
  Event event{static_cast<Kind>(kind), gettid(), time, time, number, domain ? domain : "", text};
  if (event.kind == Kind::start) event.number = result;
  // Programs pass the kernel's thread id, or pthread_self() cut to 32 bits.
  if (event.kind == Kind::thread_name && number != static_cast<std::uint32_t>(pthread_self()))
    event.track = static_cast<std::int64_t>(number);
  record(event);
  return result;
}

}  // namespace cuferry::profile
