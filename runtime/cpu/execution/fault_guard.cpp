// Signal handlers and the jump back out of device code.
#include "runtime/cpu/execution/fault_guard.hpp"

#include <pthread.h>
#include <ucontext.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "runtime/cpu/execution/processor.hpp"

namespace cuferry::cpu {
namespace {

struct Guard {
  sigjmp_buf exit;
  bool catches_signals;
};

// A signal handler must not be the first to ask the dynamic linker for this.
[[gnu::tls_model("initial-exec")]] thread_local Guard* current_guard = nullptr;

std::array<struct sigaction, NSIG> earlier_actions;

bool is_near_stack_pointer(const siginfo_t& info, const ucontext_t& context) {
  constexpr long reach = 1 << 20;
  return std::labs(reinterpret_cast<long>(info.si_addr) - static_cast<long>(stack_pointer(context))) < reach;
}

void handle_signal(int number, siginfo_t* info, void* context) {
  const bool from_an_instruction = info->si_code > 0;
  if (current_guard && current_guard->catches_signals && from_an_instruction) {
    if (number == trap_signal) raise_fault(Fault::trap);
    raise_fault(is_near_stack_pointer(*info, *static_cast<ucontext_t*>(context)) ? Fault::stack_overflow
                                                                                 : Fault::illegal_address);
  }
  const struct sigaction& earlier = earlier_actions[number];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    sigaction(number, &earlier, nullptr);
    // An instruction that faulted does so again.
    if (!from_an_instruction) raise(number);
  } else if (earlier.sa_flags & SA_SIGINFO) {
    earlier.sa_sigaction(number, info, context);
  } else {
    earlier.sa_handler(number);
  }
}

void install_handlers() {
  struct sigaction action = {};
  action.sa_sigaction = handle_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, trap_signal}) sigaction(number, &action, &earlier_actions[number]);
}

pthread_key_t signal_stack_key;

void release_signal_stack(void* memory) {
  const stack_t none = {.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  sigaltstack(&none, nullptr);
  std::free(memory);
}

// Where the handler runs when the stack itself is used up.
void provide_signal_stack() {
  constexpr std::size_t bytes = 128 << 10;
  stack_t stack = {};
  if (sigaltstack(nullptr, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) return;
  stack = {.ss_sp = std::malloc(bytes), .ss_flags = 0, .ss_size = bytes};
  pthread_setspecific(signal_stack_key, stack.ss_sp);
  if (stack.ss_sp) sigaltstack(&stack, nullptr);
}

void prepare_thread() {
  static thread_local bool prepared = false;
  if (std::exchange(prepared, true)) return;
  static std::once_flag installed;
  std::call_once(installed, [] {
    pthread_key_create(&signal_stack_key, release_signal_stack);
    install_handlers();
  });
  provide_signal_stack();
}

}  // namespace

Fault run_guarded(bool catch_signals, const std::function<void()>& body) {
  if (catch_signals) prepare_thread();
  Guard guard;
  guard.catches_signals = catch_signals;
  Guard* const outer = current_guard;
  current_guard = &guard;
  const int fault = sigsetjmp(guard.exit, 0);
  if (fault == 0) body();
  current_guard = outer;
  return static_cast<Fault>(fault);
}

void raise_fault(Fault fault) { siglongjmp(current_guard->exit, static_cast<int>(fault)); }

bool on_guarded_stack(const void* address) {
  return std::less<const void*>()(__builtin_frame_address(0), address) &&
         std::less<const void*>()(address, current_guard);
}

}  // namespace cuferry::cpu
