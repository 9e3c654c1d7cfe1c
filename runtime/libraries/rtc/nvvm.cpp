// libNVVM. A program gathers modules of NVVM IR, and the compiler makes one relocatable module of them.
#include <nvvm.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/libraries/rtc/backend.hpp"

using cuferry::jit::Message;
using cuferry::rtc::are_all_given;
using cuferry::rtc::guarded;
using cuferry::rtc::Output;
namespace outcome = cuferry::jit::outcome;

struct _nvvmProgram {
  Message modules, reply;
  // What `reply` answers. Programs verify and then compile, and one run of the compiler serves both.
  std::string question;
  std::string log, result;
  bool has_module = false, result_is_text = true;
};

namespace {

struct NvvmOption {
  // With "=" at its end, it takes any value.
  std::string_view spelling;
  // Empty for one that changes nothing here.
  std::string_view for_nvcc{};
};

constexpr NvvmOption nvvm_options[] = {{"-g", "--device-debug"},
                                       {"-generate-line-info", "--generate-line-info"},
                                       {"-arch=", "--gpu-architecture="},
                                       {"-ftz=0", "--ftz=false"},
                                       {"-ftz=1", "--ftz=true"},
                                       {"-prec-sqrt=0", "--prec-sqrt=false"},
                                       {"-prec-sqrt=1", "--prec-sqrt=true"},
                                       {"-prec-div=0", "--prec-div=false"},
                                       {"-prec-div=1", "--prec-div=true"},
                                       {"-fma=0", "--fmad=false"},
                                       {"-fma=1", "--fmad=true"},
                                       {"-opt=0"},
                                       {"-opt=3"},
                                       {"-gen-lto"},
                                       {"-jump-table-density="},
                                       {"-split-compile="}};

nvvmResult refuse(_nvvmProgram& program, nvvmResult error, std::string_view reason) {
  program.log = "libnvvm : error: " + std::string(reason);
  return error;
}

// `for_bad_ir` is what a fault in the modules returns.
nvvmResult ask(_nvvmProgram& program, int count, const char** options, nvvmResult for_bad_ir) {
  Message request = program.modules;
  request.add("action", "nvvm");
  for (int i = 0; i < count; ++i) {
    const std::string word = options[i];
    const NvvmOption* option = std::ranges::find_if(nvvm_options, [&](const NvvmOption& known) {
      return known.spelling.ends_with('=') ? word.starts_with(known.spelling) : word == known.spelling;
    });
    if (option == std::end(nvvm_options))
      return refuse(program, NVVM_ERROR_INVALID_OPTION, word + " is an unsupported option\n");
    if (!option->for_nvcc.empty())
      request.add("option", std::string(option->for_nvcc) + word.substr(option->spelling.size()));
  }
  if (!program.has_module) return refuse(program, NVVM_ERROR_NO_MODULE_IN_PROGRAM, "the program has no module\n");
  if (std::string question = request.encode(); question != program.question || program.reply["ptx"].empty()) {
    program.reply = cuferry::rtc::ask(request);
    program.question = std::move(question);
  }
  const std::string_view ending = program.reply["outcome"], log = program.reply["log"];
  if (ending == outcome::bad_option) return refuse(program, NVVM_ERROR_INVALID_OPTION, log);
  if (ending == outcome::unavailable) return refuse(program, NVVM_ERROR_COMPILATION, log);
  program.log = log;
  return ending == outcome::done ? NVVM_SUCCESS : for_bad_ir;
}

nvvmResult checked_ask(nvvmProgram program, int count, const char** options, nvvmResult for_bad_ir) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (!are_all_given(options, count)) return NVVM_ERROR_INVALID_OPTION;
  return guarded(NVVM_ERROR_OUT_OF_MEMORY, [&] { return ask(*program, count, options, for_bad_ir); });
}

nvvmResult add_module(nvvmProgram program, const std::string& field, const char* bytes, std::size_t size,
                      const char* name) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (!bytes) return NVVM_ERROR_INVALID_INPUT;
  return guarded(NVVM_ERROR_OUT_OF_MEMORY, [&] {
    program->modules.add(field + "-name", name && *name ? name : "<unnamed>").add(field, {bytes, size});
    program->has_module |= field == "input";
    return NVVM_SUCCESS;
  });
}

Output result_of(const _nvvmProgram& program) { return {program.result, program.result_is_text}; }
Output log_of(const _nvvmProgram& program) { return {program.log, true}; }

nvvmResult get_size(nvvmProgram program, Output (*part)(const _nvvmProgram&), std::size_t* size) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (!size) return NVVM_ERROR_INVALID_INPUT;
  *size = part(*program).size();
  return NVVM_SUCCESS;
}

nvvmResult get_bytes(nvvmProgram program, Output (*part)(const _nvvmProgram&), char* place) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  if (!place) return NVVM_ERROR_INVALID_INPUT;
  part(*program).copy_to(place);
  return NVVM_SUCCESS;
}

nvvmResult give_version(int* major, int* minor, int major_value, int minor_value) {
  if (major) *major = major_value;
  if (minor) *minor = minor_value;
  return NVVM_SUCCESS;
}

}  // namespace

const char* nvvmGetErrorString(nvvmResult result) {
  constexpr std::array names{"NVVM_SUCCESS",
                             "NVVM_ERROR_OUT_OF_MEMORY",
                             "NVVM_ERROR_PROGRAM_CREATION_FAILURE",
                             "NVVM_ERROR_IR_VERSION_MISMATCH",
                             "NVVM_ERROR_INVALID_INPUT",
                             "NVVM_ERROR_INVALID_PROGRAM",
                             "NVVM_ERROR_INVALID_IR",
                             "NVVM_ERROR_INVALID_OPTION",
                             "NVVM_ERROR_NO_MODULE_IN_PROGRAM",
                             "NVVM_ERROR_COMPILATION",
                             "NVVM_ERROR_CANCELLED"};
  return static_cast<unsigned>(result) < names.size() ? names[result] : "NVVM_ERROR unknown";
}

nvvmResult nvvmVersion(int* major, int* minor) { return give_version(major, minor, 2, 0); }

nvvmResult nvvmIRVersion(int* major, int* minor, int* debug_major, int* debug_minor) {
  give_version(debug_major, debug_minor, 3, 1);
  return give_version(major, minor, 2, 0);
}

nvvmResult nvvmCreateProgram(nvvmProgram* program) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  return guarded(NVVM_ERROR_OUT_OF_MEMORY, [&] {
    *program = new _nvvmProgram;
    return NVVM_SUCCESS;
  });
}

nvvmResult nvvmDestroyProgram(nvvmProgram* program) {
  if (!program || !*program) return NVVM_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char* bytes, std::size_t size, const char* name) {
  return add_module(program, "input", bytes, size, name);
}

nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char* bytes, std::size_t size, const char* name) {
  return add_module(program, "lazy-input", bytes, size, name);
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char** options) {
  return checked_ask(program, count, options, NVVM_ERROR_INVALID_IR);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char** options) {
  if (program) program->result.clear();
  const nvvmResult status = checked_ask(program, count, options, NVVM_ERROR_COMPILATION);
  if (status != NVVM_SUCCESS) return status;
  return guarded(NVVM_ERROR_OUT_OF_MEMORY, [&] {
    program->result_is_text = std::count(options, options + count, std::string_view("-gen-lto")) == 0;
    program->result = program->reply[program->result_is_text ? "ptx" : "ltoir"];
    return NVVM_SUCCESS;
  });
}

nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, std::size_t* size) {
  return get_size(program, result_of, size);
}
nvvmResult nvvmGetCompiledResult(nvvmProgram program, char* result) { return get_bytes(program, result_of, result); }
nvvmResult nvvmGetProgramLogSize(nvvmProgram program, std::size_t* size) { return get_size(program, log_of, size); }
nvvmResult nvvmGetProgramLog(nvvmProgram program, char* log) { return get_bytes(program, log_of, log); }
