// The table of instructions. Each file beside this one adds a family, with the results that NVIDIA's GPUs give.
#pragma once

#include "lowering/ptx/emitter.hpp"

namespace cuferry::lowering::ptx {

using Handler = void (*)(Emitter&);

class Table {
 public:
  void add(Words opcodes, Handler handler) {
    for (const llvm::StringRef opcode : opcodes) general_[opcode] = handler;
  }

  // For opcodes such as `add`, which mean something else with an integer type.
  void add_for_floats(Words opcodes, Handler handler) {
    for (const llvm::StringRef opcode : opcodes) for_floats_[opcode] = handler;
  }

  Handler find(const Emitter& e) const {
    const Handler general = general_.lookup(e.opcode());
    const Handler for_floats = for_floats_.lookup(e.opcode());
    return !general || (for_floats && e.has_float_type()) ? for_floats : general;
  }

 private:
  llvm::StringMap<Handler> general_;
  llvm::StringMap<Handler> for_floats_;
};

void add_integer_instructions(Table& table);
void add_bit_instructions(Table& table);
void add_video_instructions(Table& table);
void add_float_instructions(Table& table);
void add_conversion_instructions(Table& table);
void add_selection_instructions(Table& table);
void add_memory_instructions(Table& table);
void add_asynchronous_instructions(Table& table);
void add_warp_instructions(Table& table);
void add_control_instructions(Table& table);
void add_call_instructions(Table& table);
void add_matrix_instructions(Table& table);
void add_image_instructions(Table& table);
void add_tensor_map_instructions(Table& table);

}  // namespace cuferry::lowering::ptx
