// The OpenMP twin of attention.cu: the scores of a few queries at a time, with both products blocked in registers.
#include "bench/modern/attention.hpp"

using namespace cuferry::bench;

constexpr int head = Attention::head, queries = 16;

static void soften(float* scores, int count) {
  float largest = scores[0], total = 0;
#pragma omp simd reduction(max : largest)
  for (int i = 0; i < count; ++i) largest = std::max(largest, scores[i]);
#pragma omp simd reduction(+ : total)
  for (int i = 0; i < count; ++i) total += scores[i] = std::exp((scores[i] - largest) * Attention::scale);
  for (int i = 0; i < count; ++i) scores[i] /= total;
}

static void attend(float* out, HalfBits* panels, const Attention& problem) {
  const int tokens = problem.tokens;
#pragma omp parallel
  {
#pragma omp for
    for (int key = 0; key < tokens; ++key) {
      for (int d = 0; d < head; ++d) panels[(key / 16 * head + d) * 16 + key % 16] = problem.k[key * head + d];
    }
    std::vector<float> q(queries * head), scores(queries * tokens);
#pragma omp for
    for (int first = 0; first < tokens; first += queries) {
      widen_halves(q.data(), &problem.q[first * head], queries * head);
      std::fill(scores.begin(), scores.end(), 0.0f);
      std::fill_n(out + first * head, queries * head, 0.0f);
      for (int x = 0; x < tokens; x += 16) {
        for (int y = 0; y < queries; y += 4)
          add_block(&scores[y * tokens + x], tokens, &q[y * head], head, panels + x * head, 16, head);
      }
      for (int y = 0; y < queries; ++y) soften(&scores[y * tokens], tokens);
      for (int y = 0; y < queries; y += 4) {
        for (int x = 0; x < head; x += 16)
          add_block(out + (first + y) * head + x, head, &scores[y * tokens], tokens, &problem.v[x], head, tokens);
      }
    }
  }
}

int main() {
  const Attention problem;
  std::vector<float> out(problem.q.size());
  std::vector<HalfBits> panels(problem.k.size());
  const double time = time_on_host([&] { attend(out.data(), panels.data(), problem); });
  return report(time, problem.solved_by(out));
}
