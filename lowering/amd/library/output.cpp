// printf, assertions and traps, which reach the host through the Mailbox of abi/amd_bundle.h.
#include "lowering/amd/library/wave.hpp"

namespace cuferry::amd {
namespace {

constexpr u32 longest_format = largest_record / 8, unlimited = ~0U;

u32 lesser(u32 a, u32 b) { return a < b ? a : b; }
u32 round_up(u32 size, u32 step) { return (size + step - 1) & -step; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

u32 length_of(const char* text, u32 limit) {
  u32 length = 0;
  while (length < limit && text[length] != 0) ++length;
  return length;
}

// Goes through the conversions of a format as the host will, to learn where their arguments lie.
class Conversions {
 public:
  Conversions(const char* format, u32 length, const char* arguments)
      : at_(format), end_(format + length), arguments_(arguments) {}

  // Stops after the next %s, whose argument is then the last 8 of bytes().
  bool find_string() {
    while (at_ < end_) {
      if (*at_++ != '%') continue;
      while (peek() == '-' || peek() == '+' || peek() == ' ' || peek() == '#') ++at_;
      take_number();
      precision_ = take('.') ? take_number() : unlimited;
      bool is_long = false;
      while (take('h')) continue;
      while (take('l') || take('L') || take('j') || take('z') || take('t')) is_long = true;
      const char type = peek(), lower = static_cast<char>(type | 0x20);
      ++at_;
      if (type == 'd' || type == 'i' || type == 'o' || type == 'u' || lower == 'x') skip_argument(is_long ? 8 : 4);
      if (type == 'c') skip_argument(4);
      if (lower == 'a' || (lower >= 'e' && lower <= 'g') || type == 'p' || type == 's') skip_argument(8);
      if (type == 's' && arguments_ && string()) return true;
    }
    return false;
  }

  const char* string() const { return *reinterpret_cast<const char* const*>(arguments_ + bytes_ - 8); }
  u32 precision() const { return precision_; }
  u32 bytes() const { return arguments_ ? bytes_ : 0; }
  int count() const { return count_; }

 private:
  char peek() const { return at_ < end_ ? *at_ : 0; }

  bool take(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  void skip_argument(u32 size) {
    bytes_ = round_up(bytes_, size) + size;
    ++count_;
  }

  u32 take_number() {
    if (take('*')) {
      skip_argument(4);
      return arguments_ ? *reinterpret_cast<const u32*>(arguments_ + bytes_ - 4) : 0;
    }
    u32 number = 0;
    while (is_digit(peek())) number = 10 * number + (*at_++ - '0');
    return number;
  }

  const char* at_;
  const char* end_;
  const char* arguments_;
  u32 bytes_ = 0, precision_ = unlimited;
  int count_ = 0;
};

// The lanes of a wave get their places together, in their order. Null if the mailbox is full.
char* reserve(u32 size) {
  Mailbox* mailbox = __cuferry_services.mailbox;
  const u64 lanes = ballot(true);
  u32 before = 0, total = 0;
  for (u64 rest = lanes; rest != 0; rest &= rest - 1) {
    const u32 lane = __builtin_ctzll(rest);
    if (lane == lane_in_wave()) before = total;
    total += __builtin_amdgcn_readlane(size, lane);
  }
  const u32 leader = __builtin_ctzll(lanes);
  u32 place = unlimited;
  if (lane_in_wave() == leader) {
    const u64 limit = load<host_scope, __ATOMIC_ACQUIRE>(&mailbox->consumed) + mailbox->capacity;
    uint64_t start = load<device_scope>(__cuferry_services.reserved);
    while (start + total <= limit && !try_replace<device_scope>(__cuferry_services.reserved, start, start + total)) {
    }
    if (start + total <= limit) place = start & (mailbox->capacity - 1);
  }
  place = __builtin_amdgcn_readlane(place, leader);
  if (place != unlimited) return reinterpret_cast<char*>(mailbox + 1) + ((place + before) & (mailbox->capacity - 1));
  store<host_scope>(&mailbox->overflowed, 1U);
  return nullptr;
}

// The mailbox is zeroed, so a text needs no terminator written.
void copy(char* to, const char* from, u32 size) {
  for (u32 i = 0; i < size; ++i) to[i] = from[i];
}

// Calls visit(offset, length) for each string, and returns how many bytes they take together. It may cut them short.
u32 for_each_string(Conversions& conversions, auto visit) {
  constexpr u32 room = largest_record / 4;
  u32 used = 0;
  while (conversions.find_string()) {
    const u32 length = length_of(conversions.string(), lesser(conversions.precision(), room - lesser(used, room)));
    visit(used, length);
    used += length + 1;
  }
  return used;
}

__attribute__((noinline, cold)) int send(u32 stream, const char* format, const char* arguments) {
  const u32 format_length = length_of(format, longest_format);
  Conversions measured(format, format_length, arguments);
  bool is_cut = format[format_length] != 0;
  const u32 string_bytes = for_each_string(
      measured, [&](u32, u32 length) { is_cut |= length < measured.precision() && measured.string()[length] != 0; });
  const u32 size = round_up(sizeof(Record) + measured.bytes() + format_length + 1 + string_bytes, 8);
  char* place = reserve(size);
  if (!place) return measured.count();

  char* own_arguments = place + sizeof(Record);
  char* own_format = own_arguments + measured.bytes();
  char* own_strings = own_format + format_length + 1;
  copy(own_arguments, arguments, measured.bytes());
  copy(own_format, format, format_length);
  Conversions copied(format, format_length, arguments);
  for_each_string(copied, [&](u32 offset, u32 length) {
    copy(own_strings + offset, copied.string(), length);
    *reinterpret_cast<char**>(own_arguments + copied.bytes() - 8) = own_strings + offset;
  });
  auto* record = reinterpret_cast<Record*>(place);
  record->stream = stream;
  record->is_cut = is_cut;
  record->format = own_format;
  record->arguments = arguments ? own_arguments : nullptr;
  store<host_scope, __ATOMIC_RELEASE>(&record->size, size);
  return measured.count();
}

[[noreturn]] void end_wave(Fault fault) {
  store<host_scope, __ATOMIC_RELEASE>(reinterpret_cast<u32*>(&__cuferry_services.mailbox->fault), fault);
  __builtin_amdgcn_endpgm();
}

}  // namespace

extern "C" {

int __cuferry_printf(const char* format, const char* arguments) { return format ? send(1, format, arguments) : -1; }

[[noreturn]] void __cuferry_trap() { end_wave(trap_fault); }

[[noreturn]] void __cuferry_assert_fail(const char* condition, const char* file, u32 line, const char* function) {
  const struct {
    const char* file;
    u32 line;
    const char* function;
    u32 block[3], thread[3];
    const char* condition;
  } arguments{file,
              line,
              function,
              {__cuferry_block_index(0), __cuferry_block_index(1), __cuferry_block_index(2)},
              {__cuferry_thread_index(0), __cuferry_thread_index(1), __cuferry_thread_index(2)},
              condition};
  send(2, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
       reinterpret_cast<const char*>(&arguments));
  end_wave(assertion_fault);
}

}  // extern "C"

}  // namespace cuferry::amd
