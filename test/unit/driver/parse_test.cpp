// The option table's invariants, and the parts of the grammar that the recorded calls leave out.
#include <catch2/catch.hpp>
#include <set>

#include "driver/parse/architecture_request.hpp"
#include "driver/parse/parser.hpp"
#include "driver/parse/quoting.hpp"

using namespace cuferry::driver;

TEST_CASE("options have names of their own, and say what they take") {
  std::set<std::string_view> names;
  std::set<std::string_view> short_names;
  for (const Option& option : option_table) {
    INFO(option.name);
    CHECK(names.insert(option.name).second);
    CHECK(short_names.insert(option.short_name).second);
    CHECK(option.detail.empty() == (option.value == Value::none));
  }
}

TEST_CASE("both names of every option parse, with the value joined or apart") {
  for (const Option& option : option_table) {
    if (option.name == "options-file") continue;
    const std::string value =
        option.value == Value::number ? "1" : std::string(option.detail.substr(0, option.detail.find('|')));
    for (const std::string& name : {"--" + std::string(option.name), "-" + std::string(option.short_name)}) {
      std::string joined = name;
      joined.append("=").append(value);
      const std::vector<Words> forms =
          option.value == Value::none ? std::vector<Words>{{name}} : std::vector<Words>{{name, value}, {joined}};
      for (const Words& form : forms) {
        INFO(display(form));
        const Invocation invocation = parse(form + (option.name == "dependency-output" ? Words{"-M"} : Words{}));
        CHECK(invocation.arguments.front().option == &option);
        CHECK(invocation.inputs.empty());
      }
    }
  }
}

TEST_CASE("values are split as nvcc and its shell would") {
  CHECK(split_value(R"(-DA='x y',"-Wl,-z" -g)", Value::shell_words) == Words{"-DA=x y", "-Wl,-z", "-g"});
  CHECK(split_value(R"(-rpath,"/a b" -z)", Value::linker_words) == Words{"-rpath", "/a b", "-z"});
  CHECK(split_value("$(x),`y`,*", Value::shell_words) == Words{"$(x)", "`y`", "*"});
  CHECK_THROWS_WITH(split_value("'open", Value::shell_words), "Stray ''' character");
}

TEST_CASE("forwarded options keep their place among -Xcompiler's") {
  const Invocation invocation = parse({"-fa", "-Xcompiler=-fb", "-Wl,-x,y", "-forward-unknown-to-host-compiler"});
  CHECK(invocation.values("compiler-options") == Words{"-fa", "-fb", "-Wl,-x,y"});
}

TEST_CASE("--version wins over what follows it") { CHECK(parse({"--version", "--nonsense"}).has("version")); }

TEST_CASE("-dopt turns -G into line information") {
  const Invocation invocation = parse({"-G", "-dopt=on"});
  CHECK_FALSE(invocation.has("device-debug"));
  CHECK(invocation.has("generate-line-info"));
}

TEST_CASE("architectures") {
  const auto request = [](const Words& words) { return requested_architectures(parse(words)); };
  CHECK(request({"--generate-code=arch=compute_iv11,code=[compute_iv11,sm_iv11]"}).other_names == Words{"iv11"});
  CHECK(request({"-gencode", "code=lto_80,arch=compute_80"}).images == std::vector<Image>{{{80}, {80}, false}});
  CHECK_THROWS(request({"-gencode", "arch=compute_90,code=sm_80"}));
  CHECK_THROWS(request({"-code=sm_80"}));
  CHECK_THROWS(request({"-arch=all", "-code=sm_80"}));
}

TEST_CASE("replacement text is not expanded again") {
  CHECK(expand("-D{} {sdk} {other}", {{"", "A={sdk}"}, {"sdk", "/s"}}) == "-DA={sdk} /s {other}");
}
