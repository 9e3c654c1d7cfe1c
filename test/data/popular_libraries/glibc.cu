// nvcc: -O2 -D_FORTIFY_SOURCE=2
#include <argp.h>
#include <complex.h>
#include <dirent.h>
#include <dlfcn.h>
#include <err.h>
#include <error.h>
#include <fcntl.h>
#include <fenv.h>
#include <glob.h>
#include <iconv.h>
#include <inttypes.h>
#include <link.h>
#include <malloc.h>
#include <mqueue.h>
#include <netdb.h>
#include <obstack.h>
#include <poll.h>
#include <pthread.h>
#include <regex.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <syslog.h>
#include <tgmath.h>
#include <threads.h>
#include <unistd.h>
#include <wchar.h>
#ifdef __x86_64__
#include <x86intrin.h>
#endif

#include "check.cuh"

int main() {
  char zeros[2] = {1, 1};
  HOLDS(read(open("/dev/zero", O_RDONLY), zeros, 2) == 2 && zeros[1] == 0);
  HOLDS(wcslen(L"ab") == 2 && fegetround() == FE_TONEAREST);
#ifdef __x86_64__
  HOLDS(__rdtsc() > 0);
#endif
  return verdict();
}
