// nvcc:
#include <boost/algorithm/string.hpp>
#include <boost/atomic.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/dynamic_bitset.hpp>
#include <boost/format.hpp>
#include <boost/lexical_cast.hpp>
#include <boost/mp11.hpp>
#include <boost/multi_array.hpp>
#include <boost/optional.hpp>
#include <boost/pfr.hpp>
#include <boost/shared_ptr.hpp>
#include <boost/type_index.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/variant.hpp>
#include <boost/variant2.hpp>

#include "check.cuh"

using Types = boost::mp11::mp_list<char, short, int>;
__global__ void third_size(int *out) { *out = sizeof(boost::mp11::mp_at_c<Types, 2>); }
struct Point { int x, y; };

int main() {
  HOLDS(result_of(third_size) == 4);
  HOLDS(boost::lexical_cast<int>(boost::trim_copy(std::string(" 12 "))) == 12);
  HOLDS(boost::container::small_vector<int, 2>{1, 2, 3}.back() == 3);
  HOLDS(boost::unordered_flat_map<int, int>{{1, 2}}.at(1) == 2);
  HOLDS(boost::get<int>(boost::variant<int, float>(*boost::optional<int>(3))) == 3);
  HOLDS(++boost::atomic<int>(1) == 2 && boost::dynamic_bitset<>(8, 5).count() == 2);
  HOLDS(boost::pfr::get<1>(Point{1, 2}) == 2);
  HOLDS(boost::typeindex::type_id<Point>().pretty_name() == "Point");
  return verdict();
}
