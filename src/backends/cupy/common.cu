// What every kernel starts with. Kernels include no header, so NVRTC alone can compile them.

// Macros name dtypes as NumPy does.
using int8 = signed char;
using int16 = short;
using int32 = int;
using int64 = long long;
using uint8 = unsigned char;
using uint16 = unsigned short;
using uint32 = unsigned;
using uint64 = unsigned long long;
using float32 = float;
using float64 = double;

#ifdef __CUDACC__  // A build for the host brings its own.
__device__ inline uint16 half_bits(float value) {
    uint16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}
__device__ inline float half_value(uint16 bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}
#endif

struct float16 {
    uint16 bits;
    __device__ explicit float16(float value) : bits(half_bits(value)) {}
    __device__ operator float() const { return half_value(bits); }
};

// The upper half of a float, rounded to even.
struct bfloat16 {
    uint16 bits;
    __device__ explicit bfloat16(float value) {
        const uint32 word = __float_as_uint(value);
        bits = value == value ? (word + 0x7FFFu + (word >> 16 & 1)) >> 16 : 0x7FC0u;
    }
};

template <typename A, typename B> constexpr bool is_same = false;
template <typename A> constexpr bool is_same<A, A> = true;
template <typename T>
constexpr bool is_float = is_same<T, float16> || is_same<T, float> || is_same<T, double>;

// A NaN stays a NaN.
template <typename T> __device__ inline T clamp(T value, T low, T high) {
    return value < low ? low : value > high ? high : value;
}

// Round to the nearest value of T, and give that as a float. For an integer, clip, and let NaN be 0.
template <typename T, typename Real> __device__ inline Real rounded_to(Real value) {
    if constexpr (is_float<T>) {
        return Real(T(value));
    } else {
        constexpr bool is_signed = is_same<T, int8> || is_same<T, int16> || is_same<T, int32>;
        constexpr int64 count = 1LL << 8 * sizeof(T), low = is_signed ? -count / 2 : 0;
        return value == value ? clamp(rint(value), Real(low), Real(low + count - 1)) : Real(0);
    }
}

template <typename T, typename Real> __device__ inline T saturate(Real value) {
    return T(rounded_to<T>(value));
}

// Keys' cubic convolution kernel (1981), for 0 <= x <= 2.
template <typename Real> __device__ inline Real keys_cubic(Real x, Real a) {
    return x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (x - 1) * (x - 2) * (x - 2);
}

// Reflect an index into 0 .. length - 1, with the outermost element once or twice.
__device__ inline int mirrored(int index, int length, bool repeats_edge) {
    if (0 <= index && index < length) return index;
    const int64 period = length > 1 ? 2LL * (length - 1 + repeats_edge) : 1;
    const int64 phase = (index % period + period) % period;
    return int(phase < length ? phase : period - repeats_edge - phase);
}

__device__ inline int64 thread_number() { return int64(blockIdx.x) * THREADS + threadIdx.x; }

// The part of a row of weights outside which all are 0.
struct Extent { int first, stop; };

// `Strided` arrays. Strides count elements.
template <typename T> struct Rows {
    const T* data;
    int64 count, length, row_stride, time_stride;

    __device__ T at(int64 row, int64 time) const { return data[row * row_stride + time * time_stride]; }
};

template <typename T> struct Images {
    const T* data;
    int64 count, height, width, channels, image_stride, row_stride, column_stride, channel_stride;

    __device__ T at(int64 image, int64 row, int64 column, int channel) const {
        const T* pixel = data + image * image_stride + row * row_stride + column * column_stride;
        return pixel[channel * channel_stride];
    }
};

#ifdef CHANNELS
// A thread's share of an image: STRIP pixels, one below the other. They share the cost of finding them, and
// neighbouring threads touch neighbouring memory. A block stays within one image.
struct Strip {
    int image, column, top, bottom;  // A spare thread has top >= bottom.
    int height, width;

    __device__ Strip(int height, int width) : height(height), width(width) {
        const unsigned strips = (height + STRIP - 1) / STRIP * width;
        const unsigned blocks = (strips + THREADS - 1) / THREADS;
        const unsigned strip = blockIdx.x % blocks * THREADS + threadIdx.x;
        image = blockIdx.x / blocks;
        column = strip % width;
        top = strip < strips ? strip / width * STRIP : height;
        bottom = min(top + STRIP, height);
    }

    // Places in a contiguous result.
    __device__ int64 interleaved(int row, int channel) const {
        return ((int64(image) * height + row) * width + column) * CHANNELS + channel;
    }
    __device__ int64 planar(int row, int channel) const {
        return ((int64(image) * CHANNELS + channel) * height + row) * width + column;
    }
};

// A NaN must not spread through a tap with no weight.
template <typename T, typename Real> __device__ inline Real add_tap(Real total, Real weight, T pixel) {
    return is_float<T> && weight == 0 ? total : fma(weight, Real(pixel), total);
}
#endif

#ifdef CHANNELS_FIRST
// The `Finish` of a pixel: scale it if SCALES, in the float SCALING, and write it as a RESULT.
struct Finish {
    SCALING offset[CHANNELS], scale[CHANNELS], shift[CHANNELS];

    template <typename T>
    __device__ void write(RESULT* result, const Strip& strip, int row, int c, T value) const {
        RESULT& out = result[CHANNELS_FIRST ? strip.planar(row, c) : strip.interleaved(row, c)];
        out = SCALES ? RESULT((SCALING(value) - offset[c]) * scale[c] + shift[c]) : RESULT(value);
    }
};
#endif

#ifdef DRAW
// Word number `index` of a key: Threefry-2x32, as in _core/threefry.py, with DRAW as the counter's first word.
__device__ inline uint32 random_word(const uint32* key, int64 index) {
    const int rotations[2][4] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
    const uint32 k[3] = {key[0], key[1], key[0] ^ key[1] ^ 0x1BD11BDAu};
    uint32 x0 = DRAW + k[0], x1 = uint32(index / 2) + k[1];
#pragma unroll
    for (int group = 0; group < 5; ++group) {
        for (int round = 0; round < 4; ++round) {
            const int bits = rotations[group % 2][round];
            x0 += x1;
            x1 = (x1 << bits | x1 >> (32 - bits)) ^ x0;
        }
        x0 += k[(group + 1) % 3];
        x1 += k[(group + 2) % 3] + group + 1;
    }
    return index & 1 ? x1 : x0;
}
#endif

#ifdef NOISE_BITS
// Where in a table of 2**NOISE_BITS levels value number `index` of a key's noise lies. It takes half a word.
__device__ inline uint32 noise_level(const uint32* key, int64 index) {
    return random_word(key, index / 2) << (index & 1 ? 16 : 0) >> (32 - NOISE_BITS);
}
#endif

enum Border { CONSTANT, EDGE, REFLECT, SYMMETRIC };

// The source of a position along one axis, or -1 for the fill.
__device__ inline int source_of(int index, int length, int64 border) {
    if (border == CONSTANT) return index < length ? max(index, -1) : -1;
    return border == EDGE ? clamp(index, 0, length - 1) : mirrored(index, length, border == SYMMETRIC);
}
