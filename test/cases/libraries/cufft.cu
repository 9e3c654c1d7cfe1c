// nvcc: -std=c++17 -lcufft
// cuFFT against the definition of the transform: every type, rank and layout, in place and not.
#include <cuda_runtime.h>
#include <cufftXt.h>

#include <complex>
#include <vector>

#include "../topics.h"
#include "cublas_support.h"

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

// Of three dimensions, some of length 1.
Signal reference(Signal signal, const int* n, int sign) {
  for (int axis = 2, step = 1; axis >= 0; step *= n[axis--]) {
    const Signal before = signal;
    for (int i = 0; i < int(signal.size()); ++i) {
      const int k = i / step % n[axis];
      signal[i] = 0;
      for (int j = 0; j < n[axis]; ++j) {
        signal[i] += before[i + (j - k) * step] * std::polar(1.0, sign * 2 * M_PI * (j * k % n[axis]) / n[axis]);
      }
    }
  }
  return signal;
}

struct Side {
  bool is_real;
  int row, embed[3], stride, distance;

  // Calls `visit` with each element's place in a whole signal and in the array, the latter counted in reals.
  template <class Visit>
  void each(const int* n, int member, Visit visit) const {
    for (int i = 0; i < n[0] * n[1] * n[2]; ++i) {
      const int x = i / n[2] / n[1], y = i / n[2] % n[1], z = i % n[2];
      if (z < row) visit(i, (member * distance + ((x * embed[1] + y) * embed[2] + z) * stride) * (is_real ? 1 : 2));
    }
  }
};

enum Layout { basic, padded, interleaved };

cufftResult execute(cufftHandle plan, cufftType type, void* in, void* out, int sign) {
  if (type == CUFFT_C2C) return cufftExecC2C(plan, (cufftComplex*)in, (cufftComplex*)out, sign);
  if (type == CUFFT_R2C) return cufftExecR2C(plan, (cufftReal*)in, (cufftComplex*)out);
  if (type == CUFFT_C2R) return cufftExecC2R(plan, (cufftComplex*)in, (cufftReal*)out);
  if (type == CUFFT_Z2Z) return cufftExecZ2Z(plan, (cufftDoubleComplex*)in, (cufftDoubleComplex*)out, sign);
  if (type == CUFFT_D2Z) return cufftExecD2Z(plan, (cufftDoubleReal*)in, (cufftDoubleComplex*)out);
  return cufftExecZ2D(plan, (cufftDoubleComplex*)in, (cufftDoubleReal*)out);
}

template <class Real>
void check_transform(cufftType type, int rank, const int* n, Layout layout, bool in_place, int batch) {
  const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z, to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
  const int half = n[2] / 2 + 1, sign = from_real ? -1 : to_real || rank == 2 ? 1 : -1;
  const auto side = [&](bool is_real, int gap) {
    const int row = is_real || !(from_real || to_real) ? n[2] : half;
    Side s = {is_real, row, {n[0], n[1], is_real && in_place ? 2 * half : row}, 1, 0};
    if (layout == padded) s.embed[1] += rank > 2, s.embed[2] += in_place && is_real ? 4 : 2;
    if (layout == padded && !in_place) s.stride = gap;
    s.distance = s.embed[0] * s.embed[1] * s.embed[2] * s.stride;
    if (layout == interleaved) s.stride = batch, s.distance = 1;
    return s;
  };
  Side in = side(from_real, 2), out = side(to_real, 3);
  const int size = 8 * batch * n[0] * (n[1] + 1) * (n[2] + 4), first = 3 - rank;
  Real *input, *output;
  OK(cudaMallocManaged(&input, 2 * size * sizeof(Real)));
  std::fill_n(input, 2 * size, 77);
  output = in_place ? input : input + size;

  std::vector<Signal> results;
  for (int member = 0; member < batch; ++member) {
    Signal signal(n[0] * n[1] * n[2]);
    for (Complex& x : signal) x = {drand48() - 0.5, from_real || to_real ? 0 : drand48() - 0.5};
    if (to_real) signal = reference(signal, n, -1);
    in.each(n, member, [&](int i, int place) {
      input[place] = signal[i].real();
      if (!from_real) input[place + 1] = signal[i].imag();
    });
    results.push_back(reference(signal, n, sign));
  }

  cufftHandle plan;
  int* lengths = const_cast<int*>(n) + first;
  if (layout != basic) {
    OK(cufftPlanMany(&plan, rank, lengths, in.embed + first, in.stride, in.distance, out.embed + first, out.stride,
                     out.distance, type, batch));
  } else if (rank > 1 && batch > 1) {
    OK(cufftPlanMany(&plan, rank, lengths, nullptr, 5, 7, nullptr, 5, 7, type, batch));
  } else {
    OK(rank == 1 ? cufftPlan1d(&plan, n[2], type, batch)
                 : rank == 2 ? cufftPlan2d(&plan, n[1], n[2], type) : cufftPlan3d(&plan, n[0], n[1], n[2], type));
  }
  OK(execute(plan, type, input, output, sign));
  OK(cufftDestroy(plan));
  OK(cudaDeviceSynchronize());

  const double tolerance = (sizeof(Real) == 4 ? 1e-5 : 1e-12) * n[0] * n[1] * n[2];
  int wrong = 0;
  for (int member = 0; member < batch; ++member) {
    out.each(n, member, [&](int i, int place) {
      wrong += !(abs(Complex(output[place], to_real ? 0 : output[place + 1]) - results[member][i]) < tolerance);
    });
  }
  // What lies between the elements stays.
  if (layout == padded && !in_place) wrong += output[to_real ? 1 : 2] != 77;
  if (wrong) printf("type %x, rank %d, row %d, layout %d, in place %d, batch %d\n", type, rank, n[2], layout, in_place, batch);
  CHECK(wrong == 0);
  OK(cudaFree(input));
}

void check_all_layouts(cufftType type, int rank, const int* n) {
  const auto check = type >= CUFFT_Z2Z ? check_transform<double> : check_transform<float>;
  for (bool in_place : {false, true}) {
    check(type, rank, n, basic, in_place, 1);
    check(type, rank, n, basic, in_place, 3);
    check(type, rank, n, padded, in_place, 2);
    if (!in_place || type == CUFFT_C2C) check(type, rank, n, interleaved, in_place, 4);
  }
}

// A plan with a work area of the caller's, in a stream. Each round trip multiplies by the number of points.
void check_stream() {
  long long n[] = {256, 384};
  const int points = 256 * 384;
  cufftHandle plan;
  size_t size = 1, again = 2;
  OK(cufftCreate(&plan));
  OK(cufftSetAutoAllocation(plan, 0));
  OK(cufftXtMakePlanMany(plan, 2, n, nullptr, 1, 1, CUDA_C_32F, nullptr, 1, 1, CUDA_C_32F, 1, &size, CUDA_C_32F));
  OK(cufftGetSize(plan, &again));
  CHECK(size == again);
  cufftComplex *area, *data;
  OK(cudaMalloc(&area, size + 1));
  OK(cufftSetWorkArea(plan, area));
  OK(cudaMallocManaged(&data, points * sizeof *data));
  std::fill_n(data, points, cufftComplex{0, 0});
  data[5] = {1, 2};
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cufftSetStream(plan, stream));
  const auto there_and_back = [&] {
    OK(cufftXtExec(plan, data, data, CUFFT_FORWARD));
    OK(cufftExecC2C(plan, data, data, CUFFT_INVERSE));
  };
  there_and_back();
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  there_and_back();
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  for (int i = 0; i < 2; ++i) OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  CHECK(fabs(data[5].y / pow(points, 3) - 2) < 1e-4 && fabs(data[6].y / pow(points, 3)) < 1e-4);
  OK(cufftDestroy(plan));
}

#define GIVES(call, result) (status = (call), CHECK(status == result) && printf("  it gave %d\n", status))

void check_mistakes() {
  int status, n[] = {8, 8, 8, 8};
  size_t size;
  cufftHandle plan;
  cufftComplex* data;
  OK(cudaMalloc(&data, 1024));
  GIVES(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
  GIVES(cufftPlan1d(&plan, 8, CUFFT_C2C, 0), CUFFT_INVALID_SIZE);
  GIVES(cufftPlan1d(&plan, 8, cufftType(3), 1), CUFFT_INVALID_TYPE);
  GIVES(cufftPlanMany(&plan, 4, n, nullptr, 1, 1, nullptr, 1, 1, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
  GIVES(cufftPlanMany(&plan, 1, n, n, 0, 8, n, 1, 8, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
  GIVES(cufftPlanMany(&plan, 1, n, n, 1, 8, nullptr, 1, 8, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
  GIVES(cufftEstimate1d(8, CUFFT_C2C, 1, &size), CUFFT_SUCCESS);
  OK(cufftCreate(&plan));
  GIVES(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
  OK(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &size));
  GIVES(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &size), CUFFT_INVALID_PLAN);
  GIVES(cufftExecC2C(plan, data, data, 2), CUFFT_INVALID_VALUE);
  OK(cufftDestroy(plan));
  GIVES(cufftDestroy(plan), CUFFT_INVALID_PLAN);
}

int main() {
  TOPIC(layouts) {
    const int shapes[][4] = {{1, 1, 1, 16}, {1, 1, 1, 131}, {2, 1, 6, 9}, {3, 3, 4, 10}};
    for (cufftType type : {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}) {
      for (const int* shape : shapes) check_all_layouts(type, shape[0], shape + 1);
    }
  }
  TOPIC(stream) check_stream();
  TOPIC(mistakes) check_mistakes();
  return verdict();
}
