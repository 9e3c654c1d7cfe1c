// The life of a context, and the driver API's functions for contexts.
#include "runtime/api/context.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "runtime/api/allocations.hpp"
#include "runtime/api/capture.hpp"
#include "runtime/api/registry.hpp"
#include "runtime/api/stream.hpp"

namespace cuferry::runtime {
namespace {

std::shared_ptr<Context> make_context(int ordinal) {
  require_device(ordinal);
  auto context = std::make_shared<Context>();
  context->ordinal = ordinal;
  publish(context);
  return context;
}

}  // namespace

void Context::start() {
  if (active()) return;
  std::vector<const Device*> devices(platform().device_count());
  for (int each = 0; std::cmp_less(each, devices.size()); ++each) devices[each] = &device(each);
  session = platform().open_session(device(ordinal));
  session->devices = std::move(devices);
  id = next_id();
  legacy = make_stream(*this, cudaStreamDefault, 0);
}

void Context::stop() {
  if (!active()) return;
  const auto self = shared_from_this();
  abandon_captures(*this);
  // Other threads may submit more meanwhile, and memory must not be freed under it.
  while (!busy.streams.empty()) wait_for_all_streams(*this);
  if (!active()) return;
  session->flush_output();
  forget_registered_modules(*this);
  withdraw_all(*this);
  free_allocations(*this);
  ahead_of_legacy = {};
  gates.clear();
  legacy.reset();
  session.reset();
  peers.clear();
  used_by_runtime = false;
  cache_config = cudaFuncCachePreferNone;
}

void Context::require_healthy() const {
  require(active(), cudaErrorContextIsDestroyed);
  if (const cudaError_t fault = session->fault) fail(fault);
}

void Context::synchronize() {
  forbid_waiting_for_captures(*this);
  const auto self = shared_from_this();
  wait_for_all_streams(*this);
  finish_waiting(*this);
}

void require_device(int ordinal) {
  require(ordinal >= 0 && ordinal < platform().device_count(), cudaErrorInvalidDevice);
}

int current_ordinal() {
  const auto& stack = this_thread().contexts;
  return stack.empty() ? 0 : stack.back()->ordinal;
}

const Device& device(int ordinal) {
  auto& devices = immortal<std::map<int, Device>>();
  if (const auto known = devices.find(ordinal); known != devices.end()) return known->second;
  require_device(ordinal);
  return devices.emplace(ordinal, platform().describe(ordinal, registered_images())).first->second;
}

Context& primary_context(int ordinal) {
  auto& primaries = immortal<std::map<int, Context*>>();
  if (!primaries.contains(ordinal))
    primaries.emplace(ordinal, make_context(ordinal).get()).first->second->primary = true;
  return *primaries.at(ordinal);
}

void open_peer(int ordinal, int peer) {
  require_device(peer);
  require(std::ranges::count(device(ordinal).peers, peer), cudaErrorPeerAccessUnsupported);
  platform().open_peer(ordinal, peer);
}

Context& current_context() {
  Thread& thread = this_thread();
  if (!thread.call.driver && (thread.contexts.empty() || thread.contexts.back()->primary)) {
    if (thread.contexts.empty()) make_current(primary_context(0));
    thread.contexts.back()->start();
    thread.contexts.back()->used_by_runtime = true;
  }
  require(!thread.contexts.empty(), Context::bad_handle);
  require(thread.contexts.back()->active(), cudaErrorContextIsDestroyed);
  return *thread.contexts.back();
}

Context& healthy_context() {
  Context& context = current_context();
  context.require_healthy();
  return context;
}

void make_current(Context& context) {
  auto& stack = this_thread().contexts;
  if (!stack.empty()) stack.pop_back();
  stack.push_back(context.shared_from_this());
}

void require_context_flags(unsigned flags) {
  require(flags <= cudaDeviceMask && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
}

unsigned long long next_id() {
  static unsigned long long last = 0;
  return ++last;
}

void api::cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice ordinal) {
  Context& primary = primary_context(ordinal);
  given(context) = handle_of(primary);
  primary.start();
  ++primary.retains;
}

void api::cuDevicePrimaryCtxRelease(CUdevice ordinal) {
  Context& primary = primary_context(ordinal);
  require(primary.retains > 0, Context::bad_handle);
  if (--primary.retains == 0 && !primary.used_by_runtime) primary.stop();
}

void api::cuDevicePrimaryCtxReset(CUdevice ordinal) { primary_context(ordinal).stop(); }

void api::cuDevicePrimaryCtxSetFlags(CUdevice ordinal, unsigned flags) {
  require_context_flags(flags);
  primary_context(ordinal).flags = flags;
}

void api::cuDevicePrimaryCtxGetState(CUdevice ordinal, unsigned* flags, int* active) {
  given(flags) = primary_context(ordinal).flags;
  given(active) = primary_context(ordinal).active();
}

void api::cuCtxCreate(CUcontext* handle, unsigned flags, CUdevice ordinal) {
  require(handle != nullptr);
  require_context_flags(flags);
  const auto context = make_context(ordinal);
  context->flags = flags;
  context->start();
  this_thread().contexts.push_back(context);
  *handle = handle_of(*context);
}

void api::cuCtxCreate_v4(CUcontext* handle, CUctxCreateParams* parameters, unsigned flags, CUdevice ordinal) {
  require(!parameters || (!parameters->numExecAffinityParams && !parameters->cigParams), cudaErrorNotSupported);
  api::cuCtxCreate(handle, flags, ordinal);
}

void api::cuCtxDestroy(CUcontext handle) {
  require(handle != nullptr);
  const auto context = find<Context>(handle);
  require(!context->primary, Context::bad_handle);
  context->stop();
  withdraw(*context);
  auto& stack = this_thread().contexts;
  if (!stack.empty() && stack.back() == context) stack.pop_back();
}

void api::cuCtxAttach(CUcontext* handle, unsigned flags) {
  require(handle && flags == 0);
  *handle = handle_of(current_context());
  ++current_context().attachments;
}

void api::cuCtxDetach(CUcontext handle) {
  require(handle != nullptr);
  if (unsigned& attachments = find<Context>(handle)->attachments)
    --attachments;
  else
    api::cuCtxDestroy(handle);
}

void api::cuCtxPushCurrent(CUcontext handle) {
  require(handle != nullptr);
  this_thread().contexts.push_back(find<Context>(handle));
}

void api::cuCtxPopCurrent(CUcontext* handle) {
  auto& stack = this_thread().contexts;
  require(!stack.empty(), Context::bad_handle);
  if (handle) *handle = handle_of(*stack.back());
  stack.pop_back();
}

void api::cuCtxSetCurrent(CUcontext handle) {
  auto& stack = this_thread().contexts;
  if (handle) return make_current(*find<Context>(handle));
  if (!stack.empty()) stack.pop_back();
}

void api::cuCtxGetCurrent(CUcontext* handle) {
  const auto& stack = this_thread().contexts;
  given(handle) = stack.empty() ? nullptr : handle_of(*stack.back());
}

void api::cuCtxGetDevice(CUdevice* ordinal) { given(ordinal) = current_context().ordinal; }

void api::cuCtxGetFlags(unsigned* flags) { given(flags) = current_context().flags; }

void api::cuCtxSetFlags(unsigned flags) {
  require_context_flags(flags);
  current_context().flags = flags;
}

void api::cuCtxGetId(CUcontext handle, unsigned long long* id) {
  given(id) = handle ? find<Context>(handle)->id : current_context().id;
}

void api::cuCtxGetApiVersion(CUcontext handle, unsigned* version) {
  constexpr unsigned context_api_version = 3020;
  unsigned long long id = 0;
  api::cuCtxGetId(handle, &id);
  given(version) = context_api_version;
}

}  // namespace cuferry::runtime
