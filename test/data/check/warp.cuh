// Constants for the other files. A line that ends in "warns: KIND..." has those warnings, and no other line has any.
#define WARP_SIZE 32                 // warns: warp-size
#define LOG2_WARP_SIZE 5             // warns: warp-size
#define HALF_WARP (WARP_SIZE / 2)    // warns: warp-size
#define LANE (threadIdx.x & 0x1f)    // warns: warp-size
#define WS 32
#define TILE 32
#define NUM_WARPS 16
#define FULL 0xffffffffu
constexpr unsigned kLaneMask = 31;   // warns: warp-size
enum { THREADS_PER_WARP = 1 << 5 };  // warns: warp-size
typedef unsigned int mask_t;

#ifdef __HIP_PLATFORM_AMD__
#define WAVE_SIZE 64
#else
#define WAVE_SIZE 32
#endif

#define cudaOwnMacro(x) (x)
inline void cudaOwnFunction(int) {}
