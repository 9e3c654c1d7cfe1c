// Contexts: each device's primary one, which the runtime API starts on first use, and those that a program creates.
#pragma once

#include <set>
#include <unordered_map>

#include "runtime/api/call.hpp"
#include "runtime/api/functions.hpp"
#include "runtime/api/handles.hpp"

namespace cuferry::runtime {

struct Function;
struct Module;
struct Registration;

struct BusyStreams {
  void add(const std::shared_ptr<Stream>& stream);
  void drop_idle();

  std::set<std::shared_ptr<Stream>> streams;
  std::size_t size_after_sweep = 0;
};

struct Context final : Resource, std::enable_shared_from_this<Context> {
  using Handle = CUcontext;
  static constexpr cudaError_t bad_handle = cudaErrorDeviceUninitialized;

  void start();
  void stop();  // ends its work and frees all that it owns; the primary context can start again
  bool active() const { return session != nullptr; }
  void require_healthy() const;
  void synchronize();

  int ordinal = 0;
  bool primary = false;
  unsigned flags = 0;
  unsigned retains = 0;
  unsigned attachments = 0;      // by cuCtxAttach
  bool used_by_runtime = false;  // which counts as one more retain
  unsigned long long id = 0;
  cudaFuncCache cache_config = cudaFuncCachePreferNone;
  std::shared_ptr<Session> session;
  std::set<int> peers;  // to which the program has enabled access

  std::shared_ptr<Stream> legacy;
  // Streams that have had work since the context last synchronized, and since the legacy stream last waited for them.
  BusyStreams busy, ahead_of_legacy;
  std::vector<std::shared_ptr<const Marker>> gates;  // what the next work of every stream must follow

  // The program's own modules and kernels, as far as they have been used here.
  std::unordered_map<const Registration*, std::shared_ptr<Module>> modules;
  std::unordered_map<const void*, std::shared_ptr<Function>> functions;
};

void require_device(int ordinal);

// That of the calling thread's context, or 0 if it has none.
int current_ordinal();
const Device& device(int ordinal = current_ordinal());
Context& primary_context(int ordinal = current_ordinal());

// Lets kernels on one device reach the other's memory.
void open_peer(int ordinal, int peer);

// The calling thread's. The runtime API falls back on the primary context; the driver API fails.
Context& current_context();

// The same, for calls that a kernel's fault makes fail.
Context& healthy_context();

// Replaces the top of the thread's stack.
void make_current(Context& context);

void require_context_flags(unsigned flags);

unsigned long long next_id();

}  // namespace cuferry::runtime
