// Move pixels by an affine or perspective map, and finish them.
//
// Macros: PIXEL, WORK (the float of positions and weights), TAPS (1 nearest, 2 linear, 4 cubic), TIE_BREAK,
// FARTHEST, and those of Finish.

constexpr WORK MARGIN = 3;  // This far outside, every tap is fill.

// A NaN counts as outside.
__device__ inline WORK near_image(WORK position, int64 length, int64 border) {
    const WORK margin = border >= REFLECT ? WORK(FARTHEST) : MARGIN;
    return fmin(fmax(position, -margin), length + margin);
}

__device__ inline WORK tap_weight(WORK fraction, int t) {
    return TAPS == 4 ? keys_cubic(fabs(fraction - (t - 1)), WORK(-0.75)) : t ? fraction : 1 - fraction;
}

extern "C" __global__ void warp(
    RESULT* __restrict__ result,
    Images<PIXEL> images,
    int64 height,
    int64 width,
    const WORK* __restrict__ matrices,
    int64 frames,  // Consecutive images that share a matrix.
    int64 affine,
    int64 border,
    const PIXEL* __restrict__ fill,
    const Finish* __restrict__ finishes
) {
    const Strip strip(height, width);
    const WORK* m = matrices + 9LL * (unsigned(strip.image) / unsigned(frames));
    const Finish finish = *finishes;
    const auto pixel = [&](int row, int column, int c) {
        const int y = source_of(row, images.height, border), x = source_of(column, images.width, border);
        return x < 0 || y < 0 ? fill[c] : images.at(strip.image, y, x, c);
    };

    for (int row = strip.top; row < strip.bottom; ++row) {
        WORK x = m[0] * strip.column + (m[1] * row + m[2]), y = m[3] * strip.column + (m[4] * row + m[5]);
        if (!affine) {
            const WORK depth = m[6] * strip.column + (m[7] * row + m[8]);
            x = depth == 0 ? -MARGIN : x / depth;
            y = depth == 0 ? -MARGIN : y / depth;
        }
        x = near_image(x, images.width, border);
        y = near_image(y, images.height, border);
        if constexpr (TAPS == 1) {
            const int top = floor(y + WORK(0.5 + TIE_BREAK)), left = floor(x + WORK(0.5 + TIE_BREAK));
            for (int c = 0; c < CHANNELS; ++c) finish.write(result, strip, row, c, pixel(top, left, c));
        } else {
            const int top = int(floor(y)) + 1 - TAPS / 2, left = int(floor(x)) + 1 - TAPS / 2;
            WORK total[CHANNELS] = {};
            for (int i = 0; i < TAPS; ++i) {
                for (int j = 0; j < TAPS; ++j) {
                    const WORK weight = tap_weight(y - floor(y), i) * tap_weight(x - floor(x), j);
                    for (int c = 0; c < CHANNELS; ++c) {
                        total[c] = add_tap(total[c], weight, pixel(top + i, left + j, c));
                    }
                }
            }
            for (int c = 0; c < CHANNELS; ++c) {
                finish.write(result, strip, row, c, rounded_to<PIXEL>(total[c]));
            }
        }
    }
}
