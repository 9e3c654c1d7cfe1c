// nvcc: -DSPDLOG_COMPILED_LIB -DSPDLOG_SHARED_LIB -DFMT_CONSTEVAL= -lspdlog -lfmt
// Under nvcc and C++20, fmt 9 needs FMT_CONSTEVAL to be empty.
#include <spdlog/async.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <sstream>

#include "check.cuh"

int main() {
  std::ostringstream text;
  spdlog::logger logger("name", std::make_shared<spdlog::sinks::ostream_sink_mt>(text));
  logger.set_pattern("%n %v");
  logger.info("{} {:.1f}", 1, 2.5);
  HOLDS(text.str() == "name 1 2.5\n");
  return verdict();
}
