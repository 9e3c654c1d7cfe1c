// The table of CUDA's parts. It says nothing of which target has them.
#include "driver/support/libraries.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <string>

namespace cuferry::driver {
namespace {

// The first match wins, so the runtime and the driver, whose prefixes are short, come last.
constexpr Library libraries[] = {
    {"cuBLAS", "cublas", "cublas", "cublas", "the vendor's BLAS, or a kernel of your own"},
    {"cuDNN", "cudnn", "cudnn", "cudnn", "the vendor's neural network library, or a kernel of your own"},
    {"cuFFT", "cufft", "cufft", "cufft", "the vendor's FFT library, or FFTW on the host"},
    {"cuRAND", "curand", "curand", "curand", "the vendor's random number library, or a generator such as Philox"},
    {"cuSOLVER", "cusolver", "cusolver", "cusolver", "the vendor's solver library, or LAPACK on the host"},
    {"cuSPARSELt", "cusparseLt", "cusparselt", "cusparselt", "a dense product"},
    {"cuSPARSE", "cusparse", "cusparse", "cusparse", "the vendor's sparse library, or a kernel of your own"},
    {"cuTENSOR", "cutensor", "cutensor", "cutensor", "matrix products, or a kernel of your own"},
    {"CUPTI", "cupti", "cupti", "cupti", "the target's own profiler, which `cuferry profile` names"},
    {"cuFile", "cuFile", "cufile.h", "cufile", "read() and cudaMemcpy"},
    {"NCCL", "nccl", "nccl.h", "nccl", "the vendor's collective library, or MPI"},
    {"NVSHMEM", "", "nvshmem", "nvshmem", "MPI"},
    {"NVML", "nvml", "nvml.h", "nvidia-ml nvml", "cudaGetDeviceProperties and cudaMemGetInfo"},
    {"NVRTC", "nvrtc", "nvrtc.h", "nvrtc", "a module that nvcc -cubin compiles ahead of time"},
    {"NVVM", "nvvm", "nvvm.h", "nvvm", "a module that nvcc -cubin compiles ahead of time"},
    {"nvJitLink", "nvJitLink", "nvjitlink.h", "nvjitlink", "nvcc -dlink ahead of time"},
    {"NVTX", "nvtx", "nvtoolsext nvtx3/", "nvtoolsext", "the vendor's markers, or none"},
    {"nvJPEG", "nvjpeg", "nvjpeg", "nvjpeg", "libjpeg on the host"},
    {"NPP", "nppi", "npp.h nppi nppcore nppdefs", "nppc nppi", "a kernel of your own"},
    {"NPP", "npps", "npps", "npps", "a kernel of your own"},
    {"cuDSS", "cudss", "cudss", "cudss", "a sparse solver on the host"},
    {"cuDLA", "cudla", "cudla", "cudla", "a kernel of your own"},
    {"nvCOMP", "nvcomp", "nvcomp.h nvcomp/", "nvcomp", "a compressor on the host"},
    {"TensorRT", "", "nvinfer", "nvinfer", "the vendor's inference library"},
    {"OptiX", "optix", "optix", "optix", "a ray tracer on the host"},
    {"graphics interoperability", "cudaGraphics", "cuda_gl_ cuda_egl_ cuda_vdpau_ cuda_d3d cudagl.h cudaegl.h", "",
     "cudaMemcpy to the host, and the graphics API's own upload"},
    {"Thrust and CUB", "", "thrust/ cub/", "", "the vendor's port of them"},
    {"libcu++", "", "cuda/std/ cuda/atomic cuda/barrier cuda/pipeline cuda/semaphore cuda/latch cuda/annotated_ptr", "",
     "atomicAdd and its kin, __syncthreads() and plain loads"},
    {"warp matrix functions", "", "mma.h", "", "a tiled product in shared memory"},
    {"cooperative groups", "", "cooperative_groups", "", "__syncthreads() and the warp functions"},
    {"texture references", "cudaBind", "", "", "cudaCreateTextureObject"},
    {"texture references", "cudaUnbind", "", "", "cudaDestroyTextureObject"},
    {"the runtime API", "cudaThread", "", "", "the cudaDevice call that replaced it"},
    {"graphs", "cudaGraph", "", "", "launches and copies in streams"},
    {"memory pools", "cudaMemPool", "", "", "cudaMalloc and cudaFree"},
    {"the runtime API", "cudaMalloc", "", "", "cudaMalloc, with cudaMemcpy where the host needs the data"},
    {"the runtime API", "cudaFree", "", "", "cudaFree"},
    {"the runtime API", "cudaLaunch", "", "", "a launch with <<<>>>"},
    {"the runtime API", "cuda",
     "cuda_runtime cuda_fp cuda_bf cuda_pipeline cuda_awbarrier cuda_profiler cuda_occupancy", "cudart cudadevrt",
     "calls that it declares, or an #if around this one"},
    {"the driver API", "cu", "cuda.h", "", "the runtime API"},
};

const Library* first_with_prefix(std::string_view Library::* list, std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto is_prefix = [&](const auto& prefix) {
    return lower.starts_with(std::string_view(prefix.begin(), prefix.end()));
  };
  const Library* found = std::ranges::find_if(libraries, [&](const Library& library) {
    return std::ranges::any_of(std::views::split(library.*list, ' '), is_prefix);
  });
  return found == std::end(libraries) ? nullptr : found;
}

}  // namespace

const Library* library_of_name(std::string_view identifier) {
  for (const Library& library : libraries) {
    const std::size_t length = library.name_prefix.size();
    if (length == 0 || identifier.size() <= length || !identifier.starts_with(library.name_prefix)) continue;
    if (std::isupper(static_cast<unsigned char>(identifier[length]))) return &library;
  }
  return nullptr;
}

const Library* library_of_header(std::string_view header) { return first_with_prefix(&Library::headers, header); }

const Library* library_of_file(std::string_view file) { return first_with_prefix(&Library::files, file); }

}  // namespace cuferry::driver
