// Compiles a file with NVRTC, and a header in memory. It writes a.cubin, and prints the name of scale<const int>.
#define NVRTC_GET_TYPE_NAME 1
#include <nvrtc.h>

#include <cstdio>
#include <vector>

int main(int count, char** words) {
  static char source[1 << 16], log[1 << 16];
  const char *header = "#define FACTOR 10", *header_name = "in/memory.h", *lowered = nullptr;
  std::string type;
  nvrtcProgram program;
  std::size_t size = 0;
  if (!std::fread(source, 1, sizeof source - 1, std::fopen(words[1], "r")) || nvrtcGetTypeName<const int>(&type) ||
      nvrtcCreateProgram(&program, source, "a.cu", 1, &header, &header_name)) {
    return 2;
  }
  const std::string expression = "scale<" + type + ">";
  nvrtcAddNameExpression(program, expression.c_str());
  const nvrtcResult result = nvrtcCompileProgram(program, count - 2, words + 2);
  if (nvrtcGetProgramLogSize(program, &size) || size > sizeof log || nvrtcGetProgramLog(program, log)) return 2;
  std::fputs(log, stderr);
  if (result || nvrtcGetLoweredName(program, expression.c_str(), &lowered)) return 1;
  nvrtcGetCUBINSize(program, &size);
  std::vector<char> cubin(size);
  nvrtcGetCUBIN(program, cubin.data());
  std::fwrite(cubin.data(), 1, size, std::fopen("a.cubin", "w"));
  std::puts(lowered);
}
