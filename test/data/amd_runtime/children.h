// What the kernels of children.cu do. On the mock, players.cpp runs this on the CPU, over the device library's own code.
#pragma once

enum Role { parent, nested, chain, tree, transfers, queries, refused, flood, impatient };
enum Where { own_stream = 0, tail_stream = 3, fire_and_forget = 4 };

struct Part {
  long long* cells;
  Role role;
  int count;
  char ends_unaligned;
};

// `runtime` has the calls of the device runtime. The cells that threads share are changed only by one-thread grids.
template <class Runtime>
#ifdef __CUDACC__
__device__
#endif
void perform_part(Runtime runtime, unsigned thread, Part part) {
  long long* cells = part.cells;
  switch (part.role) {
    case parent:
      while (!__atomic_load_n(&cells[1], __ATOMIC_RELAXED)) {}
      runtime.append(tail_stream, 1, cells, 4);
      runtime.append(tail_stream, 1, cells, 5);
      *cells = *cells * 10 + 1;
      return runtime.act(fire_and_forget, 1, {cells, nested});
    case nested:
      runtime.append(tail_stream, 1, cells, 3);
      return runtime.append(own_stream, 1, cells, 2);
    case chain:
      if (++*cells < part.count) runtime.act(tail_stream, 1, part);
      return;
    case tree:
      return part.count == 0 ? runtime.act(own_stream, 1, {cells, chain}) : runtime.act(own_stream, 3, {cells, tree, part.count - 1});
    case transfers:
      runtime.fill(cells, 1, 1);
      runtime.append(own_stream, 1, cells, 7);
      runtime.copy(cells + 1, cells, sizeof *cells);
      cells[2] = runtime.warp_size();
      cells[3] = runtime.pending_limit();
      return;
    case queries:
      cells[0] = 10 * runtime.device_count() + runtime.device();
      cells[1] = runtime.occupancy(64, 0), cells[2] = runtime.occupancy(32, 20000), cells[3] = runtime.occupancy(65, 0);
      return;
    case refused:
      runtime.append(own_stream, thread == 0 ? 1 : thread == 1 ? 33 : 5000, cells + 3, 1);
      cells[thread] = runtime.last_error();
      cells[thread] += 1000 * runtime.last_error();
      return;
    case flood:
      for (int i = 0; i < part.count; ++i) {
        runtime.act(tail_stream, 1, {cells, chain});
        if (const int error = runtime.last_error()) ++cells[1], cells[2] = error;
      }
      return;
    case impatient:
      runtime.synchronize();
      if (part.count) runtime.append(own_stream, 1, cells, 1), runtime.synchronize();
  }
}
