// nvcc:
#include <boost/math/constants/constants.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <boost/random.hpp>

#include "check.cuh"

int main() {
  HOLDS(boost::math::tgamma(5.0) == 24);
  HOLDS(boost::math::cdf(boost::math::normal(), 0) == 0.5);
  HOLDS(boost::math::constants::pi<long double>() == 3.141592653589793238462643383279502884L);
  HOLDS((boost::multiprecision::cpp_int(1) << 100) % 7 == 2);
  HOLDS(boost::random::mt19937()() == 3499211612u);
  return verdict();
}
