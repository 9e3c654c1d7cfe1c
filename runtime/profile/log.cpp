// One write for each line: with O_APPEND, the lines of threads and processes do not mix.
#include "runtime/profile/log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace cuferry::profile {
namespace {

void complain_once() {
  static std::atomic<bool> has_complained;
  if (!has_complained.exchange(true))
    std::fprintf(stderr, "cuferry: the profile is incomplete: %s\n", std::strerror(errno));
}

int open_log() {
  const char* path = secure_getenv(log_variable);
  if (!path) return -1;
  const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) complain_once();
  return descriptor;
}

int log_descriptor() {
  static const int descriptor = open_log();
  return descriptor;
}

void append_field(std::string& line, std::string_view text) {
  line += '\t';
  for (const char letter : text) line += letter == '\t' || letter == '\n' ? ' ' : letter;
}

void write_line(const Event& event) {
  std::string line = std::to_string(log_version) + ' ' + static_cast<char>(event.kind);
  for (const std::int64_t number :
       {std::int64_t{getpid()}, event.track, event.begin, event.end, static_cast<std::int64_t>(event.number)}) {
    line += ' ' + std::to_string(number);
  }
  append_field(line, event.detail);
  append_field(line, event.name);
  line += '\n';
  if (write(log_descriptor(), line.data(), line.size()) != static_cast<ssize_t>(line.size())) complain_once();
}

}  // namespace

bool is_on() { return log_descriptor() >= 0; }

std::int64_t now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void record(const Event& event) {
  static std::atomic<pid_t> named_process;
  const int callers_errno = errno;
  if (const pid_t process = getpid(); named_process.exchange(process) != process) {
    write_line(
        {.kind = Kind::process_name, .begin = event.begin, .end = event.begin, .name = program_invocation_short_name});
  }
  write_line(event);
  errno = callers_errno;
}

}  // namespace cuferry::profile
