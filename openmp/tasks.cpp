// Tasks. clang fills a record that the library allocates; libgomp is given a pointer to it.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "openmp/libgomp.hpp"

namespace cuferry::openmp {
namespace {

/// The start of clang's record. The task's private variables follow it.
struct Task {
  using Routine = std::int32_t (*)(Thread, Task*);

  void* shared;
  Routine body;
  std::int32_t part;
  Routine destroy_privates;
};

/// Ours, just before the record. It is as aligned as any private variable can ask.
struct alignas(64) Header {
  std::size_t record_size, shared_size;
  std::int32_t flags;
  /// An untied task queues itself again at each of its scheduling points, and its parts run here in turn.
  bool is_running, has_more;
};

constexpr std::int32_t final_flag = 2;
constexpr std::int32_t destructor_flag = 8;
constexpr unsigned gomp_dependences_flag = 8;

struct Dependence {
  void* address;
  std::size_t size;
  std::uint8_t kind;
};
constexpr std::uint8_t reads_only = 1;

Header& header_of(Task* task) { return reinterpret_cast<Header*>(task)[-1]; }

Task* allocate(std::int32_t flags, std::size_t record_size, std::size_t shared_size) {
  const auto rounded = [](std::size_t size) { return (size + sizeof(Header) - 1) / sizeof(Header) * sizeof(Header); };
  auto* header = static_cast<Header*>(
      std::aligned_alloc(alignof(Header), sizeof(Header) + rounded(record_size) + rounded(shared_size)));
  if (!header) std::abort();
  *header = {record_size, shared_size, flags, false, false};
  auto* task = reinterpret_cast<Task*>(header + 1);
  task->shared = reinterpret_cast<char*>(task) + rounded(record_size);
  task->part = 0;
  return task;
}

void run_parts(Task* task) {
  Header& header = header_of(task);
  header.is_running = true;
  while (header.has_more) {
    header.has_more = false;
    task->body(omp_get_thread_num(), task);
  }
}

void destroy(Task* task) {
  if (header_of(task).flags & destructor_flag) task->destroy_privates(omp_get_thread_num(), task);
  std::free(&header_of(task));
}

void run_task(void* data) {
  Task* task = *static_cast<Task**>(data);
  run_parts(task);
  destroy(task);
}

void queue(Task* task, bool deferred, void** dependences) {
  Header& header = header_of(task);
  header.has_more = true;
  if (header.is_running) return;
  const unsigned flags = (header.flags & final_flag) | (dependences ? gomp_dependences_flag : 0);
  GOMP_task(run_task, static_cast<void*>(&task), nullptr, sizeof(void*), alignof(void*), deferred, flags, dependences,
            0, nullptr);
}

}  // namespace

extern "C" {

Task* __kmpc_omp_task_alloc(Location, Thread, std::int32_t flags, std::size_t record_size, std::size_t shared_size,
                            Task::Routine body) {
  Task* task = allocate(flags, record_size, shared_size);
  task->body = body;
  return task;
}

std::int32_t __kmpc_omp_task(Location, Thread, Task* task) {
  queue(task, true, nullptr);
  return 0;
}

std::int32_t __kmpc_omp_task_with_deps(Location, Thread, Task* task, std::int32_t count, const Dependence* list,
                                       std::int32_t, const Dependence*) {
  // libgomp wants the count, the count of writers, the writers' addresses, and then the readers'.
  auto** table = static_cast<void**>(__builtin_alloca((count + 2) * sizeof(void*)));
  std::intptr_t writers = 0;
  std::intptr_t readers = 0;
  for (const Dependence* item = list; item != list + count; ++item) {
    table[2 + (item->kind == reads_only ? count - ++readers : writers++)] = item->address;
  }
  table[0] = reinterpret_cast<void*>(writers + readers);
  table[1] = reinterpret_cast<void*>(writers);
  queue(task, true, count > 0 ? table : nullptr);
  return 0;
}

/// A task whose if clause is false: clang calls the body itself, between these two.
void __kmpc_omp_task_begin_if0(Location, Thread, Task* task) { header_of(task).is_running = true; }
void __kmpc_omp_task_complete_if0(Location, Thread, Task* task) { run_task(static_cast<void*>(&task)); }

std::int32_t __kmpc_omp_taskwait(Location, Thread) {
  GOMP_taskwait();
  return 0;
}
/// Waiting for all children includes those that the dependences name.
void __kmpc_omp_taskwait_deps_51(Location, Thread, std::int32_t, void*, std::int32_t, void*, std::int32_t) {
  GOMP_taskwait();
}
std::int32_t __kmpc_omp_taskyield(Location, Thread, std::int32_t) {
  GOMP_taskyield();
  return 0;
}
void __kmpc_taskgroup(Location, Thread) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(Location, Thread) { GOMP_taskgroup_end(); }

/// `lower` and `upper` point into `pattern`, of which each task is a copy. clang makes the task group itself.
void __kmpc_taskloop(Location, Thread, Task* pattern, std::int32_t deferred, std::uint64_t* lower, std::uint64_t* upper,
                     std::int64_t, std::int32_t, std::int32_t clause, std::uint64_t amount,
                     void (*copy_privates)(Task*, Task*, std::int32_t)) {
  constexpr std::int32_t grain_size_clause = 1;
  const Header& header = header_of(pattern);
  const std::uint64_t count = std::max<std::int64_t>(static_cast<std::int64_t>(*upper - *lower + 1), 0);
  std::uint64_t tasks = clause == 0 ? omp_get_num_threads() : amount;
  if (clause == grain_size_clause) tasks = count / std::max<std::uint64_t>(amount, 1);
  tasks = std::min(std::max<std::uint64_t>(tasks, 1), count);
  for (std::uint64_t index = 0; index < tasks; ++index) {
    *upper = *lower + count / tasks + (index < count % tasks ? 1 : 0) - 1;
    Task* task = allocate(header.flags, header.record_size, header.shared_size);
    void* shared = std::memcpy(task->shared, pattern->shared, header.shared_size);
    std::memcpy(task, pattern, header.record_size);
    task->shared = shared;
    if (copy_privates) copy_privates(task, pattern, index + 1 == tasks);
    queue(task, deferred != 0, nullptr);
    *lower = *upper + 1;
  }
  destroy(pattern);
}

}  // extern "C"

}  // namespace cuferry::openmp
