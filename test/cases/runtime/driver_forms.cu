// nvcc: -lcuda -Wno-deprecated-declarations -Xcompiler -Wno-deprecated-declarations -arch=sm_90
// only: cpu
// The driver API's own forms of launches, arrays, copies, hints, memory operations and graphs.
#include <cuda.h>
#include <unistd.h>

#include <cstring>

#include "../topics.h"
#include "expect.h"

__global__ void scale(int* values, float factor, int offset) {
  extern __shared__ int staged[];
  const int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  staged[threadIdx.x] = i * factor;
  __syncthreads();
  values[i] = staged[threadIdx.x] + offset;
}
__global__ void add(int* value, int step) { *value += step; }

static CUcontext context;
static CUstream stream;

static CUdeviceptr address(const void* pointer) { return (CUdeviceptr)pointer; }

static CUfunction function_of(const void* kernel) {
  CUfunction function = nullptr;
  OK(cudaGetFuncBySymbol(&function, kernel));
  return function;
}

static void first_launch_calls() {
  int* values = device_array<int>(24);
  const CUfunction f = function_of((void*)scale);
  OK(cuFuncSetBlockShape(f, 4, 1, 1));
  OK(cuFuncSetSharedSize(f, 16));
  OK(cuParamSetv(f, 0, &values, 8));
  OK(cuParamSetf(f, 8, 2));
  OK(cuParamSeti(f, 12, 100));
  OK(cuParamSetSize(f, 16));
  OK(cuLaunchGridAsync(f, 3, 2, stream));
  OK(cuParamSeti(f, 12, 7));
  OK(cuLaunch(f));
  EXPECT(fetch(values + 3), 13);
  EXPECT(fetch(values + 23), 146);
  FAILS(cuFuncSetBlockShape(f, 0, 1, 1), CUDA_ERROR_INVALID_VALUE);
  FAILS(cuParamSeti(f, -4, 0), CUDA_ERROR_INVALID_VALUE);
}

static void contexts() {
  CUcontext made, attached, current;
  OK(cuCtxCreate_v4(&made, nullptr, 0, 0));
  OK(cuCtxAttach(&attached, 0));
  OK(cuCtxDetach(attached));
  OK(cuCtxGetCurrent(&current));
  CHECK(attached == made && current == made);
  CUsharedconfig banks;
  OK(cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
  OK(cuCtxGetSharedMemConfig(&banks));
  EXPECT(banks, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
  OK(cuCtxDetach(made));
  OK(cuCtxGetCurrent(&current));
  CHECK(current == context);

  cudaDeviceProp wanted;
  CUdevprop old;
  CUdevResource all;
  OK(cudaGetDeviceProperties(&wanted, 0));
  OK(cuDeviceGetProperties(&old, 0));
  CHECK(old.SIMDWidth == wanted.warpSize && old.maxGridSize[1] == wanted.maxGridSize[1]);
  OK(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  EXPECT(all.sm.smCount, wanted.multiProcessorCount);

  CUkernel kernel;
  CUfunctionLoadingState state;
  size_t offset = 0, bytes = 0;
  int most = 0;
  OK(cudaGetKernel(&kernel, scale));
  OK(cuKernelGetParamInfo(kernel, 2, &offset, &bytes));
  OK(cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_L1, 0));
  OK(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 64, 0));
  OK(cuKernelGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel, 0));
  OK(cuFuncIsLoaded(&state, function_of((void*)scale)));
  CHECK(offset == 12 && bytes == 4 && most == 64 && state == CU_FUNCTION_LOADING_STATE_LOADED);

  CUlaunchAttribute cluster = {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  cluster.value.clusterDim = {2, 1, 1};
  const CUlaunchConfig config = {8, 1, 1, 32, 1, 1, 0, stream, &cluster, 1};
  int size = 0, count = 0;
  OK(cuOccupancyMaxPotentialClusterSize(&size, function_of((void*)add), &config));
  OK(cuOccupancyMaxActiveClusters(&count, function_of((void*)add), &config));
  EXPECT(size, 8);
  CHECK(count >= wanted.multiProcessorCount / 2);
}

__global__ void sample(int* out, cudaTextureObject_t texture) { *out = tex2DLayered<int>(texture, 1.5f, 0.5f, 0); }

static void arrays() {
  const CUDA_ARRAY_DESCRIPTOR line = {8, 0, CU_AD_FORMAT_SIGNED_INT16, 2};
  CUarray first, second;
  OK(cuArrayCreate(&first, &line));
  OK(cuArrayCreate(&second, &line));
  CUDA_ARRAY_DESCRIPTOR seen;
  OK(cuArrayGetDescriptor(&seen, first));
  CHECK(seen.Width == 8 && seen.Height == 0 && seen.Format == line.Format && seen.NumChannels == 2);
  int source[8] = {0, 1, 2, 3, 4, 5, 6, 7}, result[2] = {}, *buffer = device_array<int>(8);
  OK(cuMemcpyHtoAAsync(first, 0, source, 32, stream));
  OK(cuMemcpyAtoA(second, 4, first, 16, 16));
  OK(cuMemcpyAtoD(address(buffer), second, 8, 8));
  OK(cuMemcpyDtoA(first, 24, address(buffer), 8));
  OK(cuMemcpyAtoHAsync(result, first, 24, 8, stream));
  OK(cuStreamSynchronize(stream));
  CHECK(result[0] == 5 && result[1] == 6);
  FAILS(cuMemcpyAtoA(second, 16, first, 0, 32), CUDA_ERROR_INVALID_VALUE);

  const CUDA_ARRAY3D_DESCRIPTOR layers = {4, 2, 3, CU_AD_FORMAT_UNSIGNED_INT32, 1, CUDA_ARRAY3D_LAYERED};
  CUmipmappedArray mipmap;
  CUarray level;
  CUDA_ARRAY3D_DESCRIPTOR half;
  OK(cuMipmappedArrayCreate(&mipmap, &layers, 2));
  OK(cuMipmappedArrayGetLevel(&level, mipmap, 1));
  OK(cuArray3DGetDescriptor(&half, level));
  CHECK(half.Width == 2 && half.Height == 1 && half.Depth == 3 && half.Flags == CUDA_ARRAY3D_LAYERED);
  OK(cuMemcpyHtoD(address(buffer), source, 32));
  CUDA_MEMCPY3D_PEER copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE, copy.srcDevice = address(buffer), copy.srcPitch = 8, copy.srcHeight = 1;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = level, copy.srcContext = copy.dstContext = context;
  copy.WidthInBytes = 8, copy.Height = 1, copy.Depth = 3;
  OK(cuMemcpy3DPeer(&copy));

  // The view starts at the second level's last layer.
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
  resource.res.mipmap.hMipmappedArray = mipmap;
  CUDA_TEXTURE_DESC settings = {{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_BORDER}, {}, CU_TRSF_READ_AS_INTEGER};
  CUDA_RESOURCE_VIEW_DESC view = {CU_RES_VIEW_FORMAT_SINT_1X32, 4, 2, 3, 1, 1, 2, 2};
  CUtexObject texture;
  OK(cuTexObjectCreate(&texture, &resource, &settings, &view));
  sample<<<1, 1>>>(buffer, texture);
  EXPECT(fetch(buffer), 5);
  resource = {}, settings = {}, view = {};
  OK(cuTexObjectGetResourceDesc(&resource, texture));
  OK(cuTexObjectGetTextureDesc(&settings, texture));
  OK(cuTexObjectGetResourceViewDesc(&view, texture));
  CHECK(resource.res.mipmap.hMipmappedArray == mipmap && view.firstLayer == 2);
  CHECK(settings.addressMode[1] == CU_TR_ADDRESS_MODE_BORDER && (settings.flags & CU_TRSF_READ_AS_INTEGER));
  OK(cuTexObjectDestroy(texture));
  OK(cuMipmappedArrayDestroy(mipmap));
}

static void batches() {
  int *values = device_array<int>(8), source[4] = {1, 2, 3, 4};
  CUdeviceptr to[] = {address(values + 6), address(values)}, from[] = {address(source), address(source + 2)};
  size_t sizes[] = {8, 8}, first = 0;
  CUmemcpyAttributes attributes = {CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL};
  CUDA_MEMCPY3D_BATCH_OP column = {};
  column.src.type = column.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  column.src.op.ptr = {address(source), 8}, column.dst.op.ptr = {address(values + 2), 4};
  column.extent = {4, 2, 1}, column.srcAccessOrder = attributes.srcAccessOrder;
#if CUDA_VERSION < 13000
  size_t failed = 0;
  OK(cuMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, &failed, stream));
  OK(cuMemcpy3DBatchAsync(1, &column, &failed, 0, stream));
#else
  OK(cuMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, stream));
  OK(cuMemcpy3DBatchAsync(1, &column, 0, stream));
#endif
  memset(source, 0, sizeof source);
  OK(cuMemsetD2D32Async(address(values + 4), 8, 9, 1, 1, stream));
  const int wanted[] = {3, 4, 1, 3, 9, 0, 1, 2};
  for (int i = 0; i < 8; ++i) EXPECT(fetch(values + i), wanted[i]);
}

static int range_attribute(CUmem_range_attribute attribute, CUdeviceptr begin, size_t size) {
  int value = 77;
  OK(cuMemRangeGetAttribute(&value, sizeof value, attribute, begin, size));
  return value;
}

static void hints_and_pointers() {
  const size_t half = 2 << 20;
  const CUmemLocation device = {CU_MEM_LOCATION_TYPE_DEVICE, 0}, host = {CU_MEM_LOCATION_TYPE_HOST};
  CUdeviceptr managed, pooled;
  OK(cuMemAllocManaged(&managed, 2 * half, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemAdvise_v2(managed, half, CU_MEM_ADVISE_SET_READ_MOSTLY, device));
  OK(cuMemAdvise_v2(managed + half, half, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, host));
  OK(cuMemAdvise_v2(managed, 2 * half, CU_MEM_ADVISE_SET_ACCESSED_BY, device));
  OK(cuMemPrefetchAsync_v2(managed, half, device, 0, stream));
  OK(cuStreamAttachMemAsync(stream, managed, 0, CU_MEM_ATTACH_SINGLE));
  EXPECT(range_attribute(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, managed + 8, 8), 1);
  EXPECT(range_attribute(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, managed, half + 1), 0);
  EXPECT(range_attribute(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed + half, half), CU_DEVICE_CPU);
  EXPECT(range_attribute(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed, 2 * half), CU_DEVICE_INVALID);
  EXPECT(range_attribute(CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, managed, 2 * half), 0);
  EXPECT(range_attribute(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, managed, half), 0);
  EXPECT(range_attribute(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, managed + half, half), CU_DEVICE_INVALID);

  CUmemPoolProps properties = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, device};
  CUmemoryPool pool, owner;
  OK(cuMemPoolCreate(&pool, &properties));
  OK(cuMemAllocFromPoolAsync(&pooled, 64, pool, stream));
  OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, pooled));
  CHECK(owner == pool);
  const CUdeviceptr plain = address(device_array<int>(1));
  for (const CUdeviceptr pointer : {plain, pooled, managed}) {
    unsigned shareable = 0, access = 0;
    OK(cuPointerGetAttribute(&shareable, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, pointer));
    OK(cuPointerGetAttribute(&access, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS, pointer));
    EXPECT(shareable, pointer == plain);
    EXPECT(access, CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
  }
  unsigned on = 1, seen = 0;
  OK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, plain));
  OK(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, plain));
  EXPECT(seen, 1);
}

static bool stays_busy(CUstream asked) {
  usleep(20000);
  return cuStreamQuery(asked) == CUDA_ERROR_NOT_READY;
}

static void memory_operations() {
  volatile unsigned* words;
  OK(cudaMallocHost((void**)&words, 16));
  const CUdeviceptr flag = address((void*)words), done = flag + 8;
  const struct {
    unsigned condition, value, closed, open;
  } waits[] = {{CU_STREAM_WAIT_VALUE_GEQ, 5, 0xFFFFFFF0, 6},
               {CU_STREAM_WAIT_VALUE_EQ, 5, 6, 5},
               {CU_STREAM_WAIT_VALUE_AND, 6, 9, 4},
               {CU_STREAM_WAIT_VALUE_NOR, ~2U, 2, 1}};
  for (const auto& wait : waits) {
    words[0] = wait.closed, words[2] = words[3] = 0;
    OK(cuStreamWaitValue32(stream, flag, wait.value, wait.condition));
    OK(cuStreamWriteValue64(stream, done, 0x300000001, 0));
    CHECK(stays_busy(stream));
    words[0] = wait.open;
    OK(cuStreamSynchronize(stream));
    CHECK(words[2] == 1 && words[3] == 3);
  }
  FAILS(cuStreamWriteValue32(stream, flag + 1, 0, 0), CUDA_ERROR_INVALID_VALUE);

  // A context's event follows its non-blocking streams too, and then holds them all.
  CUstream held, later;
  CUevent event;
  OK(cuStreamCreate(&held, CU_STREAM_NON_BLOCKING));
  OK(cuStreamCreate(&later, CU_STREAM_NON_BLOCKING));
  OK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  OK(cuStreamWaitValue32(held, flag, 42, CU_STREAM_WAIT_VALUE_EQ));
  OK(cuStreamWriteValue32(held, done, 10, 0));
  OK(cuCtxRecordEvent(context, event));
  OK(cuCtxWaitEvent(context, event));
  OK(cuStreamWriteValue32(later, done, 20, 0));
  CHECK(stays_busy(later));
  words[0] = 42;
  OK(cuCtxSynchronize());
  EXPECT(words[2], 20);
}

static void graphs() {
  int *value = device_array<int>(2), step = 3, *result, calls = 0;
  OK(cudaMallocHost(&result, 8));
  CUgraph graph;
  CUgraphNode fill, kernel, write, copy, host;
  OK(cuGraphCreate(&graph, 0));
  const CUDA_MEMSET_NODE_PARAMS ten = {address(value), 0, 10, 4, 1, 1};
  OK(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &ten, context));
  void* arguments[] = {&value, &step};
  CUDA_KERNEL_NODE_PARAMS launch = {function_of((void*)add), 1, 1, 1, 1, 1, 1, 0, arguments};
  OK(cuGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  CUstreamBatchMemOpParams store = {};
  store.writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
  store.writeValue.address = address(value + 1), store.writeValue.value = 8;
  const CUDA_BATCH_MEM_OP_NODE_PARAMS batch = {context, 1, &store};
  OK(cuGraphAddBatchMemOpNode(&write, graph, &kernel, 1, &batch));
  CUgraphNodeParams described = {CU_GRAPH_NODE_TYPE_MEMCPY};
  CUDA_MEMCPY3D& box = described.memcpy.copyParams;
  described.memcpy.copyCtx = context;
  box.srcMemoryType = CU_MEMORYTYPE_DEVICE, box.srcDevice = address(value);
  box.dstMemoryType = CU_MEMORYTYPE_HOST, box.dstHost = result;
  box.WidthInBytes = 8, box.Height = box.Depth = 1;
  OK(cuGraphAddNode_v2(&copy, graph, &write, nullptr, 1, &described));
  const CUDA_HOST_NODE_PARAMS count = {[](void* counter) { ++*(int*)counter; }, &calls};
  OK(cuGraphAddHostNode(&host, graph, &copy, 1, &count));

  CUDA_MEMCPY3D seen;
  CUgraphNodeType type;
  size_t edges = 0;
  OK(cuGraphMemcpyNodeGetParams(copy, &seen));
  CHECK(seen.dstHost == result && seen.srcDevice == address(value) && seen.WidthInBytes == 8);
  OK(cuGraphNodeGetType(write, &type));
  EXPECT(type, CU_GRAPH_NODE_TYPE_BATCH_MEM_OP);
  OK(cuGraphGetEdges_v2(graph, nullptr, nullptr, nullptr, &edges));
  EXPECT(edges, 4);

  CUgraphExec executable;
  const auto gives = [&](int first, int second) {
    OK(cuGraphLaunch(executable, stream));
    OK(cuStreamSynchronize(stream));
    return result[0] == first && result[1] == second;
  };
  OK(cuGraphInstantiate(&executable, graph, 0));
  CHECK(gives(13, 8));
  step = 4, store.writeValue.value = 9;
  OK(cuGraphExecKernelNodeSetParams(executable, kernel, &launch));
  OK(cuGraphExecBatchMemOpNodeSetParams(executable, write, &batch));
  CHECK(gives(14, 9));
  OK(cuGraphNodeSetEnabled(executable, fill, 0));
  CHECK(gives(18, 9));
  EXPECT(calls, 3);

  // A launch that the runtime API captured has a function that the driver API can use.
  CUgraph captured;
  CUstreamCaptureStatus status;
  const CUgraphNode* last;
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  add<<<1, 1, 0, stream>>>(value, 100);
  OK(cuStreamGetCaptureInfo_v3(stream, &status, nullptr, nullptr, &last, nullptr, &edges));
  const CUgraphNode node = *last;
  OK(cuStreamEndCapture(stream, &captured));
  OK(cuGraphKernelNodeGetParams(node, &launch));
  CHECK(launch.func == function_of((void*)add) && *(int*)launch.kernelParams[1] == 100);
  CUkernelNodeAttrValue attribute = {};
  attribute.priority = -1;
  OK(cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &attribute));
  OK(cudaGraphKernelNodeCopyAttributes(kernel, node));
  attribute.priority = 0;
  OK(cuGraphKernelNodeGetAttribute(kernel, CU_LAUNCH_ATTRIBUTE_PRIORITY, &attribute));
  EXPECT(attribute.priority, -1);
  CUgraphExecUpdateResultInfo outcome;
  FAILS(cuGraphExecUpdate(executable, captured, &outcome), CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
  EXPECT(outcome.result, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
}

int main() {
  OK(cudaFree(nullptr));
  OK(cuCtxGetCurrent(&context));
  OK(cuStreamCreate(&stream, 0));
  TOPIC(first_launch_calls) first_launch_calls();
  TOPIC(contexts) contexts();
  TOPIC(arrays) arrays();
  TOPIC(batches) batches();
  TOPIC(hints_and_pointers) hints_and_pointers();
  TOPIC(memory_operations) memory_operations();
  TOPIC(graphs) graphs();
  return verdict();
}
