// One mapping holds, in order: parameters, shared memory, gangs, frames and private arrays. Its pages cost nothing
// until they are touched.
#include "runtime/cpu/execution/resident_block.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>

#include "runtime/cpu/execution/fault_guard.hpp"

extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(const volatile void*, std::size_t);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);
}

namespace cuferry::cpu {
namespace {

constexpr std::size_t cache_line = 64;

// Our frames are larger than a GPU's, so a recursion gets several times the stack that was asked for.
constexpr std::size_t recursion_bytes(std::size_t stack_limit) { return (32 << 10) + 4 * stack_limit; }

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

std::uint64_t nanoseconds_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool lies_in(const void* address, const void* start, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) < bytes;
}

}  // namespace

ResidentBlock::~ResidentBlock() {
  if (!memory_) return;
  if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(shared - memory_margin, shared_bytes_);
  munmap(memory_, memory_bytes_);
}

void ResidentBlock::reserve(std::size_t bytes) {
  if (memory_ && __asan_unpoison_memory_region) __asan_unpoison_memory_region(shared - memory_margin, shared_bytes_);
  if (bytes <= memory_bytes_) return;
  void* larger = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (larger == MAP_FAILED) raise_fault(Fault::out_of_memory);
  if (memory_) munmap(memory_, memory_bytes_);
  memory_ = static_cast<char*>(larger);
  memory_bytes_ = bytes;
}

void ResidentBlock::prepare(const Launch& request, const Variant& variant, unsigned worker) {
  kernel_ = request.kernel;
  variant_ = &variant;
  is_cooperative = request.cooperative;
  parameter_bytes = kernel_->parameter_bytes;
  std::ranges::copy(request.block, size);
  std::ranges::copy(request.grid, grid_size);
  std::ranges::copy(request.cluster, cluster_size);
  processor = worker;
  processor_count = worker_count();
  static_shared_bytes = kernel_->static_shared_bytes;
  dynamic_shared_bytes = request.dynamic_shared_bytes;
  fault = Fault::none;
  launch = request.context;
  services = request.services;
  abandon = [](Block*, Fault reason) { raise_fault(reason); };
  space_of = find_space;
  nanoseconds = nanoseconds_now;
  // Atomics are privatised only where no block waits for another, so a worker needs one table.
  if (!variant.polls && !sums_) sums_ = std::make_unique<SumTable>();
  if (sums_) sums_->discard_all();
  private_sums = sums_.get();
  following_index_.reset();

  // Splitting may leave every thread in a gang of its own.
  const std::size_t threads = size[0] * size[1] * size[2];
  const std::size_t unsplit_gangs = (size[0] + variant.width - 1) / variant.width * size[1] * size[2];
  frame_stride_ = variant.frame_bytes + (variant.recursive ? round_up(recursion_bytes(request.stack_bytes), 256) : 0);
  std::size_t end = 0;
  const auto place = [&](std::size_t bytes) {
    const std::size_t offset = end + memory_margin;
    end = offset + round_up(bytes + memory_margin, memory_margin);
    return offset;
  };
  const std::size_t parameters_at = place(kernel_->parameter_bytes);
  // A GPU lets a kernel overrun what it asked for a little, and programs do.
  const std::size_t slack = 4 * memory_margin;
  const std::size_t shared_at = place(kernel_->dynamic_shared_offset + dynamic_shared_bytes + slack);
  const std::size_t shared_end = end;
  const std::size_t gangs_at = place(threads * sizeof(Gang));
  const std::size_t frames_at = place(threads * frame_stride_);
  const std::size_t locals_at = place(round_up(variant.local_bytes, cache_line) * unsplit_gangs);
  const bool spans_rows = variant.whole_warps && !has_whole_warp_rows(request, variant);
  const std::size_t seats_at = place(variant.whole_warps ? round_up(threads, variant.width) * sizeof(Gang) : 0);
  const std::size_t indices_at = place(spans_rows ? 3 * most_threads * sizeof(std::uint32_t) : 0);
  reserve(end);

  if (kernel_->parameter_bytes) std::memcpy(memory_ + parameters_at, request.parameters, kernel_->parameter_bytes);
  parameters = memory_ + parameters_at;
  shared = memory_ + shared_at;
  shared_bytes_ = shared_end - shared_at + memory_margin;
  dynamic_shared = shared + kernel_->dynamic_shared_offset;
  gangs = reinterpret_cast<Gang*>(memory_ + gangs_at);
  seats = reinterpret_cast<Gang*>(memory_ + seats_at);
  if (spans_rows) list_thread_indices(reinterpret_cast<std::uint32_t*>(memory_ + indices_at));
  form_gangs(spans_rows, memory_ + frames_at, memory_ + locals_at);
  if (kernel_->module->sanitized && __asan_poison_memory_region) poison_shared_memory();
}

void ResidentBlock::list_thread_indices(std::uint32_t* table) {
  thread_indices = table;
  for (std::uint32_t row = 0; row < size[1] * size[2]; ++row, table += size[0]) {
    std::iota(table, table + size[0], 0);
    std::fill_n(table + most_threads, size[0], row % size[1]);
    std::fill_n(table + std::size_t{2} * most_threads, size[0], row / size[1]);
  }
}

// Unless it must, a gang does not cross the end of a row, so that threadIdx.y and .z are the same in all its lanes.
void ResidentBlock::form_gangs(bool span_rows, char* frames, char* private_arrays) {
  // Gangs that never wait take turns in the same private arrays.
  const std::size_t local_stride = variant_->frame_bytes ? round_up(variant_->local_bytes, cache_line) : 0;
  starting_lanes_.clear();
  gang_count = 0;
  const std::uint32_t rows = span_rows ? 1 : size[1] * size[2];
  const std::uint32_t length = size[0] * size[1] * size[2] / rows;
  gangs_in_row = (length + variant_->width - 1) / variant_->width;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t x = 0; x < length; x += variant_->width) {
      Gang& gang = gangs[gang_count];
      gang = {.thread = {x, row % size[1], row / size[1]}, .rank = row * size[0] + x};
      gang.lanes = ~std::uint64_t{0} >> (64 - std::min(variant_->width, length - x));
      gang.frame = frames + gang_count * frame_stride_;
      gang.frame_end = gang.frame + frame_stride_;
      gang.locals = private_arrays + gang_count * local_stride;
      gang.block = this;
      starting_lanes_.push_back(gang.lanes);
      ++gang_count;
    }
  }
}

void ResidentBlock::poison_shared_memory() const {
  __asan_poison_memory_region(shared - memory_margin, shared_bytes_);
  for (const Extent& variable : std::span(kernel_->shared_variables, kernel_->shared_variable_count)) {
    __asan_unpoison_memory_region(shared + variable.offset, variable.size);
  }
  __asan_unpoison_memory_region(dynamic_shared, dynamic_shared_bytes);
}

Space ResidentBlock::find_space(Block* block, const void* address) {
  const auto& self = *static_cast<ResidentBlock*>(block);
  if (lies_in(address, self.shared - memory_margin, self.shared_bytes_)) return Space::shared;
  if (lies_in(address, self.parameters, self.parameter_bytes)) return Space::global;
  if (lies_in(address, self.memory_, self.memory_bytes_) || on_guarded_stack(address)) return Space::local;
  const Module& module = *self.kernel_->module;
  for (const Variable& variable : std::span(module.variables, module.variable_count)) {
    if (lies_in(address, variable.address, variable.size)) return variable.space;
  }
  return Space::global;
}

void ResidentBlock::set_index(std::uint64_t linear_index) {
  index[0] = linear_index % grid_size[0];
  index[1] = linear_index / grid_size[0] % grid_size[1];
  index[2] = linear_index / grid_size[0] / grid_size[1];
}

void ResidentBlock::step_index() {
  for (int axis = 0; axis < 3 && ++index[axis] == grid_size[axis]; ++axis) index[axis] = 0;
}

void ResidentBlock::fill_shared_memory() {
  const Module& module = *kernel_->module;
  if (module.poisons_memory && !module.sanitized) {
    std::memset(shared, 0xff, kernel_->dynamic_shared_offset + dynamic_shared_bytes);
  }
}

std::uint32_t ResidentBlock::run_gangs() {
  const std::uint32_t waits = variant_->run(this);
  if (fault != Fault::none) raise_fault(fault);
  return waits;
}

void ResidentBlock::sweep(std::uint64_t first, std::uint64_t count) {
  // Blocks whose rows took turns would share their shared memory.
  const bool needs_own_call = static_shared_bytes + dynamic_shared_bytes != 0 &&
                              (gangs_in_row != gang_count || kernel_->module->poisons_memory);
  set_index(first);
  for (std::uint64_t left = count; left; left -= strip_length) {
    strip_length = needs_own_call ? 1 : std::min<std::uint64_t>(left, grid_size[0] - index[0]);
    fill_shared_memory();
    run_gangs();
    step_index();
  }
}

// A variant that does one iteration a call may suspend as well, so the iterations are outside both ways to run.
bool ResidentBlock::run_blocks(std::uint64_t first, std::uint64_t count) {
  for (iteration = 0;; ++iteration) {
    has_next_iteration = 0;
    if (variant_->frame_bytes == 0) {
      sweep(first, count);
    } else {
      for (std::uint64_t block = first; block < first + count; ++block) {
        start(block);
        advance();
      }
    }
    if (!has_next_iteration) return iteration != 0;
  }
}

void ResidentBlock::publish_sums() {
  if (sums_) sums_->publish_all();
}

void ResidentBlock::start(std::uint64_t linear_index) {
  // Dividing would take as long as a short block.
  linear_index == following_index_ ? step_index() : set_index(linear_index);
  following_index_ = linear_index + 1;
  fill_shared_memory();
  gang_count = starting_lanes_.size();
  for (std::uint32_t i = 0; i < gang_count; ++i) {
    gangs[i].wait = wait_start;
    gangs[i].lanes = gangs[i].position = starting_lanes_[i];
    std::memset(gangs[i].frame, 0, sizeof(std::uint32_t));
  }
  release = wait_start;
  scheduler_.start(*this, *variant_, kernel_->module->warp_size, frame_stride_);
}

Progress ResidentBlock::advance() {
  for (;;) {
    const std::uint32_t waits = run_gangs() & ~wait_done;
    if (waits == 0) return Progress::finished;
    if (waits == wait_grid && !is_cooperative) raise_fault(Fault::trap);
    if (waits == wait_grid) return Progress::at_grid_barrier;
    if (waits == wait_block) {
      release = wait_block;
      continue;
    }
    const bool released = scheduler_.resolve(waits);
    release = wait_ready | wait_spin | wait_yield;
    if (waits & wait_yield) return Progress::yielded;
    if (waits & wait_spin) return Progress::spinning;
    if (!released && !(waits & wait_ready)) raise_fault(Fault::deadlock);
  }
}

std::string ResidentBlock::name(std::uint32_t merged) const {
  const auto place = [&](std::uint32_t x) {
    return "(" + std::to_string(x) + "," + std::to_string(index[1]) + "," + std::to_string(index[2]) + ")";
  };
  if (merged == 1) return "block " + place(index[0]);
  return "one of the blocks " + place(index[0] * merged) + " to " + place((index[0] + 1) * merged - 1);
}

}  // namespace cuferry::cpu
