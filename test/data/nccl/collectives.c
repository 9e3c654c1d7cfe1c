/* NCCL with a rank on each device, up to two: the devices of ranks, groups and their order, streams and graphs. */
#include <cuda_runtime.h>
#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* topic;
#define CHECK(condition) ((condition) ? (void)0 : (printf("%s, line %d: %s\n", topic, __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == 0)
#define EACH_RANK for (int rank = 0; rank < ranks; ++rank)

static int ranks;
static ncclComm_t world[2];
static cudaStream_t streams[2];
/* Of four floats each, in pinned memory, which can be read with no copy that would itself wait for the stream. */
static float *inputs[2], *outputs[2];

/* The last device has the first rank. */
static int device_of(int rank) { return ranks - 1 - rank; }

static void start(const char* name) {
  topic = name;
  EACH_RANK for (int i = 0; i < 4; ++i) inputs[rank][i] = 10 * rank + i + 1, outputs[rank][i] = -1;
}

static void finish(void) { EACH_RANK OK(cudaStreamSynchronize(streams[rank])); }

static float sum_at(int i) { return ranks == 1 ? i + 1 : 2 * i + 12; }

static void settle(ncclComm_t communicator, ncclResult_t state) {
  while (state == ncclInProgress) OK(ncclCommGetAsyncError(communicator, &state));
  OK(state);
}

static void check_collectives(void) {
  start("collectives");
  OK(ncclGroupStart());
  EACH_RANK OK(ncclAllReduce(inputs[rank], outputs[rank], 1, ncclFloat, ncclSum, world[rank], streams[rank]));
  OK(ncclGroupStart());
  EACH_RANK OK(ncclBroadcast(inputs[rank] + 1, outputs[rank] + 1, 1, ncclFloat, ranks - 1, world[rank], streams[rank]));
  OK(ncclGroupEnd());
  /* Nothing has started, so this is no wait for the group. NVIDIA's copies at once when a rank is alone. */
  finish();
  CHECK(ranks == 1 || (outputs[0][0] == -1 && outputs[0][1] == -1));
  EACH_RANK OK(ncclAllGather(inputs[rank] + 2, outputs[rank] + 2, 1, ncclFloat, world[rank], streams[rank]));
  OK(ncclGroupEnd());
  finish();
  EACH_RANK CHECK(outputs[rank][0] == sum_at(0) && outputs[rank][1] == 10 * ranks - 8 && outputs[rank][ranks + 1] == 10 * ranks - 7);
}

static void check_order_of_messages(void) {
  start("order of messages");
  OK(ncclGroupStart());
  EACH_RANK for (int i = 0; i < 4; ++i) {
    OK(ncclSend(inputs[rank] + i, 1, ncclFloat, (rank + 1) % ranks, world[rank], streams[rank]));
    OK(ncclRecv(outputs[rank] + 3 - i, 1, ncclFloat, (rank + 1) % ranks, world[rank], streams[rank]));
  }
  OK(ncclGroupEnd());
  finish();
  EACH_RANK for (int i = 0; i < 4; ++i) CHECK(outputs[rank][3 - i] == inputs[(rank + 1) % ranks][i]);
}

static void check_default_streams_and_operators(void) {
  start("default streams, and operators that are destroyed early");
  OK(cudaSetDevice(0));
  OK(ncclGroupStart());
  EACH_RANK {
    float scale = 3;
    ncclRedOp_t scaled;
    OK(ncclRedOpCreatePreMulSum(&scaled, &scale, ncclFloat, ncclScalarHostImmediate, world[rank]));
    scale = 0;
    OK(ncclAllReduce(inputs[rank], outputs[rank], 4, ncclFloat, scaled, world[rank], 0));
    OK(ncclRedOpDestroy(scaled, world[rank]));
  }
  OK(ncclGroupEnd());
  int device = -1;
  OK(cudaGetDevice(&device));
  CHECK(device == 0);
  EACH_RANK {
    OK(cudaSetDevice(device_of(rank)) || cudaDeviceSynchronize());
    CHECK(outputs[rank][3] == 3 * sum_at(3));
  }
}

static void check_one_rank(void) {
  start("a communicator that does not block");
  ncclUniqueId id;
  ncclComm_t alone;
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;
  OK(cudaSetDevice(device_of(0)) || ncclGetUniqueId(&id));
  const ncclResult_t state = ncclCommInitRankConfig(&alone, 1, id, 0, &config);
  settle(alone, state);
  settle(alone, ncclAllReduce(inputs[0], outputs[0], 4, ncclFloat, ncclSum, alone, streams[0]));
  finish();
  CHECK(outputs[0][3] == 4);
  OK(ncclCommDestroy(alone));

  start("graphs");
  const int device = device_of(0);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(ncclCommInitAll(&alone, 1, &device) || cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeThreadLocal));
  OK(ncclAllReduce(inputs[0], outputs[0], 4, ncclFloat, ncclSum, alone, streams[0]));
  OK(cudaStreamEndCapture(streams[0], &graph) || cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (int i = 0; i < 2; ++i) {
    CHECK(outputs[0][0] != (inputs[0][0] = 50 + i));
    OK(cudaGraphLaunch(executable, streams[0]));
    finish();
    CHECK(outputs[0][0] == 50 + i);
  }
  OK(cudaGraphExecDestroy(executable) || cudaGraphDestroy(graph) || ncclCommDestroy(alone));
}

int main(void) {
  topic = "communicators";
  int version = 0;
  OK(ncclGetVersion(&version) || cudaGetDeviceCount(&ranks));
  CHECK(version / 10000 == NCCL_MAJOR && NCCL_VERSION_CODE == NCCL_VERSION(NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH));
  CHECK(!strcmp(ncclGetErrorString(ncclSuccess), "no error"));
  if (ranks > 2) ranks = 2;
  ncclUniqueId id;
  OK(ncclGetUniqueId(&id) || ncclGroupStart());
  EACH_RANK OK(cudaSetDevice(device_of(rank)) || ncclCommInitRank(&world[rank], ranks, id, rank));
  OK(ncclGroupEnd());
  EACH_RANK {
    int device = -1, own = -1, count = -1;
    OK(ncclCommCuDevice(world[rank], &device) || ncclCommUserRank(world[rank], &own) || ncclCommCount(world[rank], &count));
    CHECK(device == device_of(rank) && own == rank && count == ranks);
    OK(cudaSetDevice(device) || cudaStreamCreate(&streams[rank]));
    OK(cudaHostAlloc((void**)&inputs[rank], 32, cudaHostAllocPortable));
    outputs[rank] = inputs[rank] + 4;
  }
  check_collectives();
  check_order_of_messages();
  check_default_streams_and_operators();
  check_one_rank();

  start("mistakes");
  CHECK(ncclGroupEnd() == ncclInvalidUsage);
  CHECK(ncclAllReduce(inputs[0], outputs[0], 1, ncclFloat, ncclSum, NULL, streams[0]) == ncclInvalidArgument);
  CHECK(ncclAllReduce(inputs[0], outputs[0], 1, ncclFloat, (ncclRedOp_t)77, world[0], streams[0]) == ncclInvalidArgument);
  EACH_RANK OK(ncclCommDestroy(world[rank]));
  printf("PASSED with %d\n", ranks);
  return 0;
}
