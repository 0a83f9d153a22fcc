// What NVRTC gives a kernel, for a build on the host. `run` then plays the launch of KERNEL.
//
// Blocks run one after another. So do the threads of a block, each up to its next barrier, which is one of
// the orders that a GPU may choose, and one in which a missing barrier shows. Odd blocks run backwards.

#define __global__
#define __device__
#define __shared__ static

#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif
inline unsigned short half_bits(float value) { return __builtin_bit_cast(unsigned short, Half(value)); }
inline float half_value(unsigned short bits) { return __builtin_bit_cast(Half, bits); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }

static struct {
    unsigned x;
} blockIdx, threadIdx;

inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline int atomicAdd(int* address, int value) { return (*address += value) - value; }

#define OVERLOADS(name, PARAMETERS, ...)                                             \
    inline float name PARAMETERS(float) { return __builtin_##name##f(__VA_ARGS__); } \
    inline double name PARAMETERS(double) { return __builtin_##name(__VA_ARGS__); }
#define ONE(T) (T x)
#define TWO(T) (T x, T y)
#define THREE(T) (T x, T y, T z)
OVERLOADS(fabs, ONE, x) OVERLOADS(floor, ONE, x) OVERLOADS(rint, ONE, x) OVERLOADS(sin, ONE, x)
OVERLOADS(fmin, TWO, x, y) OVERLOADS(fmax, TWO, x, y) OVERLOADS(hypot, TWO, x, y) OVERLOADS(pow, TWO, x, y)
OVERLOADS(fma, THREE, x, y, z)

static void (*run_thread)();
static unsigned thread_at(unsigned turn) { return blockIdx.x % 2 ? THREADS - 1 - turn : turn; }

#if HAS_BARRIERS
#include <ucontext.h>
static ucontext_t scheduler, fibres[THREADS];
static char stacks[THREADS][1 << 14];
static unsigned waiting;

inline void __syncthreads() {
    ++waiting;
    swapcontext(&fibres[threadIdx.x], &scheduler);
}

// Whether every barrier was reached by all threads.
static bool run_block() {
    for (unsigned t = 0; t < THREADS; ++t) {
        getcontext(&fibres[t]);
        fibres[t].uc_stack = {stacks[t], 0, sizeof stacks[t]};
        fibres[t].uc_link = &scheduler;
        makecontext(&fibres[t], run_thread, 0);
    }
    do {
        waiting = 0;
        for (unsigned turn = 0; turn < THREADS; ++turn) {
            swapcontext(&scheduler, &fibres[threadIdx.x = thread_at(turn)]);
        }
    } while (waiting == THREADS);
    return waiting == 0;
}
#else
static bool run_block() {
    for (unsigned turn = 0; turn < THREADS; ++turn) threadIdx.x = thread_at(turn), run_thread();
    return true;
}
#endif

template <int... I> struct Indices {};
template <int N, int... I> struct Count : Count<N - 1, N - 1, I...> {};
template <int... I> struct Count<0, I...> : Indices<I...> {};
template <typename... A, int... I> void call(void (*kernel)(A...), void** arguments, Indices<I...>) {
    kernel(*(A*)arguments[I]...);
}

// A letter for what a parameter is, as in NumPy's kinds: pointer, int, float or struct.
template <typename T> constexpr char kind = 'V';
template <typename T> constexpr char kind<T*> = 'p';
template <> constexpr char kind<long long> = 'i';
template <> constexpr char kind<double> = 'f';

// 0, or 1 if the arguments do not match the parameters, or 2 if a barrier was not reached by all.
template <typename... A>
int run_grid(
    void (*kernel)(A...), unsigned first, unsigned last, void** arguments, const char* kinds, const int* sizes
) {
    int i = 0;
    if (!((kinds[i] == kind<A> && sizes[i++] == sizeof(A)) && ...) || kinds[i]) return 1;
    static void (*current)(A...);
    static void** given;
    current = kernel, given = arguments;
    run_thread = [] { call(current, given, Count<sizeof...(A)>()); };
    for (blockIdx.x = first; blockIdx.x < last; ++blockIdx.x)
        if (!run_block()) return 2;
    return 0;
}

#define DRIVER                                                                               \
    extern "C" int run(                                                                      \
        unsigned first, unsigned last, void** arguments, const char* kinds, const int* sizes \
    ) {                                                                                      \
        return run_grid(KERNEL, first, last, arguments, kinds, sizes);                       \
    }
