// NVRTC. A program gathers a request, and keeps the compiler's reply.
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "runtime/libraries/rtc/backend.hpp"

using cuferry::jit::Message;
using cuferry::rtc::are_all_given;
using cuferry::rtc::guarded;
using cuferry::rtc::Output;
namespace outcome = cuferry::jit::outcome;

struct _nvrtcProgram {
  Message request, reply;
  std::vector<std::string> expressions, lowered_names;
  bool is_compiled = false;
  int (*callback)(void*, void*) = nullptr;
  void* payload = nullptr;

  bool is_cancelled() const { return callback && callback(payload, nullptr) != 0; }
};

namespace {

constexpr std::array supported_architectures{50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 120};

// Nothing is precompiled, so it is only kept for the asking.
constinit std::atomic<std::size_t> pch_heap_size = 256 << 20;

template <class T>
nvrtcResult store(T* place, T value) {
  if (!place) return NVRTC_ERROR_INVALID_INPUT;
  *place = value;
  return NVRTC_SUCCESS;
}

Output output_of(nvrtcProgram program, std::string_view field) {
  return {program->reply[field], field == "ptx" || field == "log"};
}

nvrtcResult get_size(nvrtcProgram program, std::string_view field, std::size_t* size) {
  return program ? store(size, output_of(program, field).size()) : NVRTC_ERROR_INVALID_PROGRAM;
}

nvrtcResult get_bytes(nvrtcProgram program, std::string_view field, char* place) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  const Output output = output_of(program, field);
  // An empty vector has no address.
  if (!place) return output.size() == 0 ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
  output.copy_to(place);
  return NVRTC_SUCCESS;
}

nvrtcResult compile(_nvrtcProgram& program, int count, const char* const* options) {
  Message request = program.request;
  for (int i = 0; i < count; ++i) request.add("option", options[i]);
  for (const std::string& expression : program.expressions) request.add("expression", expression);
  program.reply = {};
  program.lowered_names.clear();
  program.is_compiled = true;
  if (program.is_cancelled()) return NVRTC_ERROR_CANCELLED;
  const Message reply = cuferry::rtc::ask(request);
  if (program.is_cancelled()) return NVRTC_ERROR_CANCELLED;

  const std::string_view ending = reply["outcome"];
  if (ending == outcome::bad_option || ending == outcome::unavailable) {
    program.reply.add("log", "nvrtc: error: " + std::string(reply["log"]));
    return ending == outcome::bad_option ? NVRTC_ERROR_INVALID_OPTION : NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
  }
  program.reply = reply;
  program.lowered_names = reply.all("lowered-name");
  return ending == outcome::done ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  constexpr std::array names{"NVRTC_SUCCESS",
                             "NVRTC_ERROR_OUT_OF_MEMORY",
                             "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                             "NVRTC_ERROR_INVALID_INPUT",
                             "NVRTC_ERROR_INVALID_PROGRAM",
                             "NVRTC_ERROR_INVALID_OPTION",
                             "NVRTC_ERROR_COMPILATION",
                             "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                             "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                             "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                             "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                             "NVRTC_ERROR_INTERNAL_ERROR",
                             "NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
                             "NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED",
                             "NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED",
                             "NVRTC_ERROR_PCH_CREATE",
                             "NVRTC_ERROR_CANCELLED"};
  return static_cast<unsigned>(result) < names.size() ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (!major) return NVRTC_ERROR_INVALID_INPUT;
  *major = cuferry::rtc::major_version;
  return store(minor, cuferry::rtc::minor_version);
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return store<int>(count, supported_architectures.size()); }

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  if (!architectures) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(supported_architectures, architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || !are_all_given(headers, header_count) || !are_all_given(header_names, header_count))
    return NVRTC_ERROR_INVALID_INPUT;
  return guarded(NVRTC_ERROR_OUT_OF_MEMORY, [&] {
    Message request;
    request.add("action", "compile").add("name", name && *name ? name : "default_program").add("source", source);
    for (int i = 0; i < header_count; ++i) request.add("header-name", header_names[i]).add("header", headers[i]);
    *program = new _nvrtcProgram{std::move(request)};
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!are_all_given(options, count)) return NVRTC_ERROR_INVALID_INPUT;
  return guarded(NVRTC_ERROR_OUT_OF_MEMORY, [&] { return compile(*program, count, options); });
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void*, void*), void* payload) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!callback) return NVRTC_ERROR_INVALID_INPUT;
  program->callback = callback;
  program->payload = payload;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* const expression) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return NVRTC_ERROR_INVALID_INPUT;
  if (program->is_compiled) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  return guarded(NVRTC_ERROR_OUT_OF_MEMORY, [&] {
    program->expressions.emplace_back(expression);
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* const expression, const char** lowered_name) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression) return NVRTC_ERROR_INVALID_INPUT;
  if (program->reply["outcome"] != outcome::done) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const std::size_t index = std::ranges::find(program->expressions, expression) - program->expressions.begin();
  if (index >= program->lowered_names.size()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  return store(lowered_name, program->lowered_names[index].c_str());
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, std::size_t* size) { return get_size(program, "log", size); }
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) { return get_bytes(program, "log", log); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, std::size_t* size) { return get_size(program, "ptx", size); }
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) { return get_bytes(program, "ptx", ptx); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, std::size_t* size) { return get_size(program, "cubin", size); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) { return get_bytes(program, "cubin", cubin); }
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, std::size_t* size) { return get_size(program, "ltoir", size); }
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* ir) { return get_bytes(program, "ltoir", ir); }
nvrtcResult nvrtcGetNVVMSize(nvrtcProgram program, std::size_t* size) { return nvrtcGetLTOIRSize(program, size); }
nvrtcResult nvrtcGetNVVM(nvrtcProgram program, char* ir) { return nvrtcGetLTOIR(program, ir); }

// -optix-ir is refused, so there never is any.
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, std::size_t* size) { return get_size(program, "optix", size); }
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char* ir) { return get_bytes(program, "optix", ir); }

nvrtcResult nvrtcGetPCHHeapSize(std::size_t* size) { return store(size, pch_heap_size.load()); }

nvrtcResult nvrtcSetPCHHeapSize(std::size_t size) {
  constexpr std::size_t page = 4096;
  pch_heap_size = (size + page - 1) / page * page;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program) {
  return program ? NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED : NVRTC_ERROR_INVALID_PROGRAM;
}

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, std::size_t* size) {
  return program ? store<std::size_t>(size, 0) : NVRTC_ERROR_INVALID_PROGRAM;
}
