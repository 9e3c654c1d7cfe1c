// For a program of several topics, which is compiled once. `TOPIC(name) statement` makes a test of that name, which
// runs the program with the name in $TOPIC. Without that variable, every topic runs.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline bool begins_topic(const char* name) {
  const char* chosen = getenv("TOPIC");
  if (chosen && strcmp(chosen, name) != 0) return false;
  // The test looks for this, so a topic that is never reached fails.
  if (chosen) printf("topic %s\n", name), fflush(stdout);
  return true;
}

#define TOPIC(name) if (begins_topic(#name))
