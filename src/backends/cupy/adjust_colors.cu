// Adjust brightness, contrast, saturation and hue, in each sample's own order, rounding after each.
//
// Contrast needs the mean of the image as it is by then. So a first launch, with MEASURES, stops there and
// writes each block's sums of the channels; the second gets their means. Other macros: PIXEL and WORK.

enum Kind { BRIGHTNESS, CONTRAST, SATURATION, HUE };

__device__ inline WORK grey_of(const WORK* x) {
    if constexpr (CHANNELS == 3) {
        return x[0] * WORK(0.299) + x[1] * WORK(0.587) + x[2] * WORK(0.114);
    } else {
        WORK total = 0;
        for (int c = 0; c < CHANNELS; ++c) total += x[c];
        return total / CHANNELS;
    }
}

// The hue is held in sixths of a turn times the chroma, so nothing is divided.
__device__ inline void turn_hue(WORK* x, WORK turns) {
    const WORK red = x[0], green = x[1], blue = x[2], sum = red + green + blue;
    const WORK value = sum == sum ? fmax(fmax(red, green), blue) : sum;
    const WORK chroma = value - fmin(fmin(red, green), blue), circle = 6 * chroma;
    WORK arc = value == red     ? green - blue
               : value == green ? blue - red + 2 * chroma
                                : red - green + 4 * chroma;
    arc += 6 * turns * chroma;
    arc = arc < 0 ? arc + circle : arc > circle ? arc - circle : arc;
    x[0] = value - clamp(3 * chroma - fabs(arc - 3 * chroma) - chroma, WORK(0), chroma);
    x[1] = value - clamp(fabs(arc - 2 * chroma) - chroma, WORK(0), chroma);
    x[2] = value - clamp(fabs(arc - 4 * chroma) - chroma, WORK(0), chroma);
}

__device__ inline void adjust(WORK* x, int kind, WORK factor, WORK mean_grey) {
    if (kind == BRIGHTNESS) {
        for (int c = 0; c < CHANNELS; ++c) x[c] *= factor;
    } else if (kind == CONTRAST || (kind == SATURATION && CHANNELS == 3)) {
        const WORK grey = kind == CONTRAST ? mean_grey : grey_of(x);
        for (int c = 0; c < CHANNELS; ++c) x[c] = x[c] * factor + grey * (1 - factor);
    } else if constexpr (CHANNELS == 3) {
        turn_hue(x, factor);
    }
    for (int c = 0; c < CHANNELS; ++c) x[c] = rounded_to<PIXEL>(x[c]);
}

extern "C" __global__ void adjust_colors(
    RESULT* __restrict__ result,
    Images<PIXEL> images,
    const int* __restrict__ kinds,  // (samples, steps), like the factors.
    const WORK* __restrict__ factors,
    int64 steps,
    int64 frames,                   // Consecutive images that share their steps.
    const WORK* __restrict__ means  // (images, CHANNELS), or null.
) {
    const Strip strip(images.height, images.width);
    const int64 first = unsigned(strip.image) / unsigned(frames) * steps;
    const WORK mean_grey = means ? grey_of(means + int64(strip.image) * CHANNELS) : 0;
    WORK sums[CHANNELS] = {};
    for (int row = strip.top; row < strip.bottom; ++row) {
        WORK x[CHANNELS];
        for (int c = 0; c < CHANNELS; ++c) x[c] = images.at(strip.image, row, strip.column, c);
        for (int64 s = first; s < first + steps && !(MEASURES && kinds[s] == CONTRAST); ++s) {
            adjust(x, kinds[s], factors[s], mean_grey);
        }
        for (int c = 0; c < CHANNELS; ++c) {
            if (MEASURES)
                sums[c] += x[c];
            else
                result[strip.interleaved(row, c)] = RESULT(x[c]);
        }
    }
#if MEASURES
    __shared__ WORK shares[THREADS];
    for (int c = 0; c < CHANNELS; ++c) {
        shares[threadIdx.x] = sums[c];
        for (unsigned half = THREADS / 2; half; half /= 2) {
            __syncthreads();
            if (threadIdx.x < half) shares[threadIdx.x] += shares[threadIdx.x + half];
        }
        if (threadIdx.x == 0) result[int64(blockIdx.x) * CHANNELS + c] = shares[0];
        __syncthreads();
    }
#endif
}
