// Crop, resize, flip, scale and transpose a batch. One thread writes one pixel, in all channels.
//
// Macros: PIXEL and RESULT (dtype names), TAPS (1 nearest, 2 linear, 4 cubic), CHANNELS, SCALES and
// CHANNELS_FIRST. The meaning is that of the primitive `resample`.

using uint8 = unsigned char;
using uint16 = unsigned short;
using int16 = short;
using float32 = float;

struct Span { int start, step, length; };
struct Axis { Span source; int resized; Span kept; };
struct Window { Axis rows, columns; };
struct Parameters {
    float offset[CHANNELS], scale[CHANNELS], shift[CHANNELS];  // One Window for each sample follows.
};

struct Taps {
    long long address[TAPS];
    float weight[TAPS];
};

// Keys' cubic convolution kernel with a = -0.75, for 0 <= x <= 2.
__device__ inline float cubic(float x) {
    return x <= 1.0f ? (1.25f * x - 2.25f) * x * x + 1.0f : -0.75f * (x - 1.0f) * (x - 2.0f) * (x - 2.0f);
}

__device__ inline Taps find_taps(const Axis& axis, int index, long long stride) {
    const int n = axis.source.length, m = axis.resized;
    const int output = axis.kept.start + axis.kept.step * index;
    // The pixel's centre in units of 1 / 2m, moved up by one pixel so that the division rounds down.
    const unsigned centre = (2u * output + 1u) * n + m;
    const int first = TAPS == 1 ? output * n / m : int(centre / (2u * m)) - TAPS / 2;
    const float fraction = float(centre % (2u * m)) / float(2 * m);
    Taps taps;
    for (int t = 0; t < TAPS; ++t) {
        const float distance = fabsf(float(t + 1 - TAPS / 2) - fraction);
        taps.weight[t] = TAPS == 2 ? 1.0f - distance : cubic(distance);
        taps.address[t] = (axis.source.start + axis.source.step * min(max(first + t, 0), n - 1)) * stride;
    }
    return taps;
}

template <typename T> __device__ inline float rounded_to(float value);
template <> __device__ inline float rounded_to<float32>(float value) { return value; }
template <> __device__ inline float rounded_to<uint8>(float value) {
    return fminf(fmaxf(rintf(value), 0.0f), 255.0f);
}
template <> __device__ inline float rounded_to<uint16>(float value) {
    return fminf(fmaxf(rintf(value), 0.0f), 65535.0f);
}
template <> __device__ inline float rounded_to<int16>(float value) {
    return fminf(fmaxf(rintf(value), -32768.0f), 32767.0f);
}

__device__ inline float interpolate(const PIXEL* plane, const Taps& down, const Taps& across) {
    if (TAPS == 1) return plane[down.address[0] + across.address[0]];
    float total = 0.0f;
    for (int i = 0; i < TAPS; ++i) {
        for (int j = 0; j < TAPS; ++j) {
            const float weight = down.weight[i] * across.weight[j];
            const float pixel = plane[down.address[i] + across.address[j]];
            total += weight == 0.0f ? 0.0f : weight * pixel;  // A NaN must not spread through an idle tap.
        }
    }
    return rounded_to<PIXEL>(total);
}

extern "C" __global__ void resample(
    const PIXEL* __restrict__ images,
    long long image_stride, long long row_stride, long long column_stride, long long channel_stride,
    const Parameters* __restrict__ parameters,
    long long frames,  // Consecutive images that share a window.
    long long blocks_per_image,
    RESULT* __restrict__ result
) {
    const unsigned image = blockIdx.x / unsigned(blocks_per_image);
    const int pixel = (blockIdx.x % unsigned(blocks_per_image)) * blockDim.x + threadIdx.x;
    const Window window = reinterpret_cast<const Window*>(parameters + 1)[image / unsigned(frames)];
    const int width = window.columns.kept.length;
    const long long area = window.rows.kept.length * width;
    if (pixel >= area) return;

    const Taps down = find_taps(window.rows, pixel / width, row_stride);
    const Taps across = find_taps(window.columns, pixel % width, column_stride);
    RESULT* out = result + image * area * CHANNELS;
    for (int c = 0; c < CHANNELS; ++c) {
        float value = interpolate(images + image * image_stride + c * channel_stride, down, across);
        if (SCALES) value = (value - parameters->offset[c]) * parameters->scale[c] + parameters->shift[c];
        out[CHANNELS_FIRST ? c * area + pixel : (long long)pixel * CHANNELS + c] = RESULT(value);
    }
}
