#include "records.h"

static void twice(float& value) { value *= 2; }
static void twice(double& value) { value *= 2; }
static void twice(Padded& padded) { padded.value *= 2; }

template <class T> T doubled(long before, T record, double after) {
  if (before == 7 && after == 8) twice(record.value);
  return record;
}
template Trailing doubled(long, Trailing, double);
template Leading doubled(long, Leading, double);
template Padded doubled(long, Padded, double);
template Nested doubled(long, Nested, double);
template Plain doubled(long, Plain, double);
