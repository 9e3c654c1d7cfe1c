// A problem in double precision: the Black-Scholes price of call options.
#pragma once

#include "bench/support/measure.hpp"

#ifdef __CUDACC__
#define CUFERRY_BENCH_BOTH __host__ __device__
#else
#define CUFERRY_BENCH_BOTH
#endif

namespace cuferry::bench {

CUFERRY_BENCH_BOTH inline double call_price(double x) {
  const double spot = 20 + 20 * x, strike = 30, years = 0.25 + x, rate = 0.02, volatility = 0.3;
  const double spread = volatility * sqrt(years);
  const double d = (log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
  return 0.5 * (spot * (1 + erf(d * M_SQRT1_2)) - strike * exp(-rate * years) * (1 + erf((d - spread) * M_SQRT1_2)));
}

struct Pricing {
  int count = sized(1 << 19, 1 << 24);
  std::vector<double> points = noise<double>(count, 1);

  bool solved_by(const std::vector<double>& out) const {
    return matches(out, [&](int i) { return call_price(points[i]); }, 1e-12, 13);
  }
};

}  // namespace cuferry::bench
