// nvcc:
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/hana/tuple.hpp>
#include <boost/program_options.hpp>

#include "check.cuh"

int main() {
  boost::asio::io_context context;
  int got = 0;
  boost::asio::post(context, [&] { got = result_of(twice, 4); });
  context.run();
  HOLDS(got == 8);
  HOLDS(boost::hana::at_c<1>(boost::hana::make_tuple('a', 2)) == 2);
  return verdict();
}
