// Times kinds.cl, whose path is the argument, on the first OpenCL processor device. This is host code alone.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <fstream>
#include <iterator>
#include <string>

#include "bench/kinds/histogram.hpp"
#include "bench/kinds/matmul.hpp"
#include "bench/kinds/nbody.hpp"
#include "bench/kinds/reduction.hpp"
#include "bench/kinds/scan.hpp"
#include "bench/kinds/stencil.hpp"
#include "bench/kinds/stream.hpp"
#include "bench/kinds/transcendental.hpp"

using namespace cuferry::bench;
using Sizes = std::array<int, 2>;

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void require(bool condition, const char* what) {
  if (condition) return;
  std::printf("%s\nFAILED\n", what);
  std::exit(EXIT_FAILURE);
}

template <class T>
static cl_mem buffer(std::vector<T> values) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(), nullptr);
}

template <class... Arguments>
static void launch(const char* name, Sizes items, Sizes block, Arguments... arguments) {
  const cl_kernel kernel = clCreateKernel(program, name, nullptr);
  cl_uint index = 0;
  (clSetKernelArg(kernel, index++, sizeof arguments, &arguments), ...);
  const size_t local[] = {size_t(block[0]), size_t(block[1])};
  const size_t global[] = {blocks_for(items[0], block[0]) * local[0], blocks_for(items[1], block[1]) * local[1]};
  require(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, global, local, 0, nullptr, nullptr) == CL_SUCCESS, name);
  clReleaseKernel(kernel);
}

static void clear(cl_mem memory, size_t words) {
  const int zero = 0;
  clEnqueueFillBuffer(queue, memory, &zero, sizeof zero, 0, words * sizeof zero, 0, nullptr, nullptr);
}

template <class T, class Problem, class Launch>
static void measure(const char* name, const Problem& problem, size_t outputs, Launch enqueue) {
  std::vector<T> result(outputs);
  const cl_mem out = buffer(result);
  const double time = time_on_host([&] { enqueue(out), clFinish(queue); });
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, outputs * sizeof(T), result.data(), 0, nullptr, nullptr);
  require(problem.solved_by(result), name);
  std::printf("%.2f us %s\n", time, name);
}

static void scan(cl_mem out, const cl_mem* totals, cl_mem values, int count) {
  launch("hillis_steele", {count, 1}, {256, 1}, out, *totals, values, count);
  if (count <= 256) return;
  scan(*totals, totals + 1, *totals, blocks_for(count, 256));
  launch("add_totals", {count, 1}, {256, 1}, out, *totals, count);
}

static void build(const char* path) {
  cl_platform_id platform;
  cl_device_id device;
  require(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS &&
              clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS,
          "no OpenCL processor device: install PoCL");
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueue(context, device, 0, nullptr);
  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const char* source = text.c_str();
  program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  require(clBuildProgram(program, 1, &device, "-cl-fast-relaxed-math", nullptr, nullptr) == CL_SUCCESS, path);
}

int main(int argc, char** argv) {
  require(argc == 2, "give the path of kinds.cl");
  build(argv[1]);
  const Stream stream;
  measure<float>("stream", stream, stream.count, [&, a = buffer(stream.a), b = buffer(stream.b)](cl_mem out) {
    launch("triad", {stream.count, 1}, {256, 1}, out, a, b, Stream::scale, stream.count);
  });
  const Stencil stencil;
  measure<float>("stencil", stencil, stencil.grid.size(), [&, in = buffer(stencil.grid)](cl_mem out) {
    launch("smooth", {stencil.side, stencil.side}, {32, 8}, out, in, stencil.side);
  });
  const Transcendental waves;
  measure<float>("transcendental", waves, waves.count, [&, in = buffer(waves.points)](cl_mem out) {
    launch("wave", {waves.count, 1}, {256, 1}, out, in, waves.count);
  });
  const Matmul matmul;
  measure<float>("matmul", matmul, matmul.a.size(), [&, a = buffer(matmul.a), b = buffer(matmul.b)](cl_mem out) {
    launch("multiply", {matmul.side, matmul.side}, {32, 32}, out, a, b, matmul.side);
  });
  const NBody nbody;
  measure<float>("nbody", nbody, 3 * nbody.count, [&, in = buffer(nbody.bodies)](cl_mem out) {
    launch("accelerate", {nbody.count, 1}, {128, 1}, out, in, NBody::softening, nbody.count);
  });
  const Histogram histogram;
  measure<unsigned>("histogram", histogram, Histogram::bins, [&, in = buffer(histogram.bytes)](cl_mem out) {
    clear(out, Histogram::bins);
    launch("count_bytes", {histogram.count / 64, 1}, {256, 1}, out, in, histogram.count);
  });
  const Reduction reduction;
  measure<float>("reduction/tree", reduction, 1, [&, in = buffer(reduction.values)](cl_mem out) {
    clear(out, 1);
    launch("tree", {reduction.count, 1}, {256, 1}, out, in, reduction.count);
  });
  const Scan sums;
  std::array<cl_mem, 4> totals;
  for (cl_mem& level : totals) level = buffer(std::vector<int>(blocks_for(sums.count, 256)));
  measure<int>("scan/hillis_steele", sums, sums.count,
               [&, in = buffer(sums.values)](cl_mem out) { scan(out, totals.data(), in, sums.count); });
}
