// nvcc:
// Streams run behind the host's back and side by side, and keep exactly the order that CUDA promises.
#include <atomic>
#include <chrono>
#include <thread>

#include "../topics.h"
#include "expect.h"

__global__ void wait_for(volatile int* flag) {
  while (*flag == 0) {
  }
}
__global__ void set(volatile int* flag, int value) { *flag = value; }
__global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }
__global__ void count(int* counter) { atomicAdd(counter, 1); }

static int* flags;

static void open_gate(int index = 0) { *static_cast<volatile int*>(flags + index) = 1; }

static cudaStream_t new_stream(unsigned kind = cudaStreamDefault) {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, kind));
  return stream;
}

static void start_over() {
  OK(cudaDeviceSynchronize());
  flags[0] = flags[1] = flags[2] = 0;
}

static void asynchrony() {
  start_over();
  cudaStream_t first = new_stream(), second = new_stream();
  wait_for<<<1, 1, 0, first>>>(flags);
  EXPECT(cudaStreamQuery(first), cudaErrorNotReady);
  OK(cudaGetLastError());
  EXPECT(cudaStreamQuery(0), cudaErrorNotReady);
  OK(cudaStreamQuery(second));
  set<<<1, 1, 0, second>>>(flags, 1);
  OK(cudaStreamSynchronize(first));

  // Work starts although nobody waits for it, and goes on after its stream is destroyed.
  wait_for<<<1, 1, 0, first>>>(flags + 1);
  set<<<1, 1, 0, first>>>(flags + 2, 5);
  OK(cudaStreamDestroy(first));
  open_gate(1);
  while (*static_cast<volatile int*>(flags + 2) != 5) std::this_thread::yield();
}

static void default_streams() {
  start_over();
  int* digits = device_array<int>(2);
  cudaStream_t blocking = new_stream(), free_running = new_stream(cudaStreamNonBlocking);
  wait_for<<<1, 1, 0, blocking>>>(flags);
  append<<<1, 1, 0, blocking>>>(digits, 2);
  append<<<1, 1>>>(digits, 3);
  append<<<1, 1, 0, cudaStreamPerThread>>>(digits, 4);
  append<<<1, 1, 0, cudaStreamLegacy>>>(digits, 5);
  OK(cudaMemset(digits + 1, 0, 4));
  append<<<1, 1, 0, blocking>>>(digits, 6);
  append<<<1, 1, 0, free_running>>>(digits, 1);
  OK(cudaStreamSynchronize(free_running));
  open_gate();
  EXPECT(fetch(digits), 123456);

  // Each thread's own stream is independent of every other's.
  start_over();
  wait_for<<<1, 1, 0, cudaStreamPerThread>>>(flags);
  std::thread([] { set<<<1, 1, 0, cudaStreamPerThread>>>(flags, 1); }).join();
  OK(cudaStreamSynchronize(cudaStreamPerThread));
}

static void pageable_copies() {
  start_over();
  int* device = device_array<int>(1);
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  int value = 41;
  wait_for<<<1, 1, 0, stream>>>(flags);
  OK(cudaMemcpyAsync(device, &value, 4, cudaMemcpyHostToDevice, stream));
  value = 0;
  count<<<1, 1, 0, stream>>>(device);
  open_gate();
  OK(cudaMemcpyAsync(&value, device, 4, cudaMemcpyDeviceToHost, stream));
  EXPECT(value, 42);
}

static void events() {
  start_over();
  cudaStream_t stream = new_stream(cudaStreamNonBlocking), follower = new_stream(cudaStreamNonBlocking);
  cudaEvent_t start, end, untimed;
  float milliseconds = 0;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end, cudaEventBlockingSync));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  FAILS(cudaEventCreateWithFlags(&untimed, 0x100), cudaErrorInvalidValue);
  FAILS(cudaEventRecord(nullptr), cudaErrorInvalidResourceHandle);
  OK(cudaEventQuery(start));
  OK(cudaEventSynchronize(start));
  OK(cudaStreamWaitEvent(stream, start));
  FAILS(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);

  OK(cudaEventRecord(start, stream));
  OK(cudaEventSynchronize(start));
  wait_for<<<1, 1, 0, stream>>>(flags);
  OK(cudaEventRecord(end, stream));
  OK(cudaEventRecord(untimed, stream));
  OK(cudaStreamWaitEvent(follower, untimed));
  OK(cudaEventRecord(untimed, 0));
  set<<<1, 1, 0, follower>>>(flags + 1, 1);
  EXPECT(cudaEventQuery(end), cudaErrorNotReady);
  EXPECT(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorNotReady);
  OK(cudaGetLastError());
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT(flags[1], 0);
  open_gate();
  OK(cudaStreamSynchronize(follower));
  EXPECT(flags[1], 1);
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(milliseconds > 19);
  OK(cudaEventElapsedTime(&milliseconds, end, start));
  CHECK(milliseconds < -19);
  FAILS(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);
}

static void host_functions() {
  start_over();
  static std::thread::id caller;
  static cudaError_t inner;
  const auto blocking_call = [](void*) {
    caller = std::this_thread::get_id();
    inner = cudaDeviceSynchronize();
    flags[1] = flags[0] + 1;
  };
  set<<<1, 1>>>(flags, 4);
  OK(cudaLaunchHostFunc(0, blocking_call, nullptr));
  append<<<1, 1>>>(flags + 1, 6);
  OK(cudaDeviceSynchronize());
  EXPECT(flags[1], 56);
  EXPECT(inner, cudaErrorNotPermitted);
  CHECK(caller != std::this_thread::get_id());
}

static void properties() {
  int least, greatest, priority;
  unsigned kind;
  cudaStream_t stream;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK(least == 0 && greatest < 0);
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1000));
  OK(cudaStreamGetPriority(stream, &priority));
  OK(cudaStreamGetFlags(stream, &kind));
  EXPECT(priority, greatest);
  EXPECT(kind, cudaStreamNonBlocking);
  FAILS(cudaStreamCreateWithFlags(&stream, 8), cudaErrorInvalidValue);
  FAILS(cudaStreamDestroy(0), cudaErrorInvalidResourceHandle);
}

// More launches than any queue holds, from threads that also make and destroy streams, events and memory.
static void crowd() {
  const int threads = 4, rounds = 100, burst = 20000;
  int* counter = device_array<int>(1);
  std::atomic<int> errors{0};
  std::vector<std::thread> workers;
  for (int t = 0; t < threads; ++t) {
    workers.emplace_back([&] {
      for (int round = 0; round < rounds; ++round) {
        cudaStream_t stream;
        cudaEvent_t event;
        void* block;
        cudaStreamCreateWithFlags(&stream, round % 2);
        cudaEventCreate(&event);
        cudaMalloc(&block, 1000);
        cudaMemsetAsync(block, 0, 1000, stream);
        count<<<2, 32, 0, stream>>>(counter);
        cudaEventRecord(event, stream);
        cudaStreamWaitEvent(0, event);
        count<<<1, 1>>>(counter);
        cudaEventDestroy(event);
        cudaStreamDestroy(stream);
        cudaFree(block);
      }
      errors += cudaGetLastError() != cudaSuccess;
    });
  }
  for (int i = 0; i < burst; ++i) count<<<1, 1>>>(counter);
  for (auto& worker : workers) worker.join();
  EXPECT(errors, 0);
  EXPECT(fetch(counter), threads * rounds * 65 + burst);
}

int main() {
  OK(cudaMallocHost(&flags, 64));
  // A GPU loads a kernel at its first launch, and for that waits until the device is idle.
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, set));
  OK(cudaFuncGetAttributes(&attributes, append));
  OK(cudaFuncGetAttributes(&attributes, count));
  TOPIC(asynchrony) asynchrony();
  TOPIC(default_streams) default_streams();
  TOPIC(pageable_copies) pageable_copies();
  TOPIC(events) events();
  TOPIC(host_functions) host_functions();
  TOPIC(properties) properties();
  TOPIC(crowd) crowd();
  return verdict();
}
