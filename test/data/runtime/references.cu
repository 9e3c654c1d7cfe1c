// The driver API binds the references of a module, which is this file compiled with -cubin.
#ifdef MODULE
extern "C" {
texture<short, 1> line;
texture<float, 2> image;
surface<void, 2> canvas;
__global__ void run(float* out) {
  out[0] = tex1Dfetch(line, 1);
  out[1] = tex2D(image, 1.25f, 0.25f);
  surf2Dwrite(out[0], canvas, 4, 1);
}
}
#else
#include <cuda.h>

#include "../../cases/runtime/expect.h"

int main(int, char** words) {
  float* out = device_array<float>(2);
  CUmodule module;
  CUfunction run;
  CUtexref line, image;
  CUsurfref canvas;
  OK(cuModuleLoad(&module, words[1]));
  OK(cuModuleGetFunction(&run, module, "run"));
  OK(cuModuleGetTexRef(&line, module, "line"));
  OK(cuModuleGetTexRef(&image, module, "image"));
  OK(cuModuleGetSurfRef(&canvas, module, "canvas"));
  FAILS(cuModuleGetTexRef(&line, module, "absent"), CUDA_ERROR_NOT_FOUND);

  const CUdeviceptr shorts = (CUdeviceptr)device_array<short>(2);
  OK(cuMemsetD16(shorts + 2, -7, 1));
  OK(cuTexRefSetAddress(nullptr, line, shorts, 4));
  OK(cuTexRefSetFormat(line, CU_AD_FORMAT_SIGNED_INT16, 1));
  OK(cuTexRefSetFlags(line, CU_TRSF_READ_AS_INTEGER));
  const CUDA_ARRAY_DESCRIPTOR shape = {2, 2, CU_AD_FORMAT_FLOAT, 1};
  float texels[] = {5, 6, 7, 8};
  CUarray array, bound;
  OK(cuArrayCreate(&array, &shape));
  OK(cuMemcpyHtoA(array, 0, texels, sizeof texels));
  OK(cuTexRefSetArray(image, array, CU_TRSA_OVERRIDE_FORMAT));
  OK(cuTexRefSetFlags(image, CU_TRSF_NORMALIZED_COORDINATES));
  OK(cuSurfRefSetArray(canvas, array, 0));
  OK(cuTexRefGetArray(&bound, image));
  CHECK(bound == array);
  FAILS(cuTexRefGetArray(&bound, line), CUDA_ERROR_INVALID_VALUE);

  void* arguments[] = {&out};
  for (const CUaddress_mode mode : {CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_CLAMP}) {
    OK(cuTexRefSetAddressMode(image, 0, mode));
    OK(cuParamSetTexRef(run, CU_PARAM_TR_DEFAULT, image));
    OK(cuLaunchKernel(run, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    EXPECT(fetch(out), -7);
    EXPECT(fetch(out + 1), mode == CU_TR_ADDRESS_MODE_WRAP ? 5 : 6);
  }
  OK(cuMemcpyAtoH(texels, array, 0, sizeof texels));
  EXPECT(texels[3], -7);
  OK(cuModuleUnload(module));
  FAILS(cuTexRefSetFlags(line, 0), CUDA_ERROR_INVALID_HANDLE);
  return verdict();
}
#endif
