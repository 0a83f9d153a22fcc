// Crop, resize, flip and finish images, each with an address, strides and a window of its own.
//
// Macros: PIXEL, WORK (the float in which to interpolate), FILTER, and those of Finish. The taps are those
// of primitives/taps.py, for n source pixels and m resized ones.

enum Filter { COPY, NEAREST, NEAREST_EXACT, LINEAR, CUBIC, AREA, WIDE_LINEAR, WIDE_CUBIC, WIDE_LANCZOS };
constexpr int RADIUS = FILTER - AREA;  // Of the filters that widen when shrinking.

struct Span { int start, step, length; };
struct Axis { Span source; int resized; Span kept; };
struct Window { Axis rows, columns; };
struct Source { const PIXEL* data; int64 frame_stride, row_stride, column_stride, channel_stride; };

__device__ inline WORK sinc(WORK x) {
    const WORK angle = x * WORK(3.141592653589793);
    return x == 0 ? 1 : sin(angle) / angle;
}

struct Taps {
    Span source;
    int n, m, output, first, count;
    bool grows;
    WORK fraction, scale;

    __device__ Taps(const Axis& axis, int index, bool grows)
        : source(axis.source),
          n(axis.source.length),
          m(axis.resized),
          output(axis.kept.start + axis.kept.step * index),
          first(output),
          count(1),
          grows(grows) {
        if constexpr (FILTER == NEAREST) {
            first = output * n / m;
        } else if constexpr (FILTER == NEAREST_EXACT) {
            first = (2 * output + 1) * n / (2 * m);
        } else if constexpr (FILTER == LINEAR || FILTER == CUBIC) {
            // The pixel's centre in units of 1 / 2m, moved up by one pixel so that the division rounds down.
            const unsigned centre = (2 * output + 1) * n + m, unit = 2 * m;
            count = FILTER == LINEAR ? 2 : 4;
            first = int(centre / unit) - count / 2;
            fraction = WORK(centre % unit) / WORK(unit);
        } else if constexpr (FILTER == AREA) {
            first = output * n / m;
            count = grows ? 2 : ((output + 1) * n - 1) / m - first + 1;
            fraction = WORK(max((output + 1) * n - (first + 1) * m, 0)) / WORK(n);
        } else if constexpr (RADIUS > 0) {
            const int centre = (2 * output + 1) * n, reach = 2 * RADIUS * max(n, m);
            first = max(centre - reach + m, 0) / (2 * m);
            count = min((centre + reach + m - 1) / (2 * m), n) - first;
            WORK total = 0;
            scale = 1;
            for (int t = 0; t < count; ++t) total += weight(t);
            scale = 1 / total;
        }
    }

    __device__ bool is_beyond() const { return output < 0 || output >= m; }

    __device__ int64 index(int t) const { return source.start + source.step * clamp(first + t, 0, n - 1); }

    __device__ WORK weight(int t) const {
        if constexpr (FILTER == CUBIC) {
            return keys_cubic(fabs(t - 1 - fraction), WORK(-0.75));
        } else if constexpr (RADIUS > 0) {
            const WORK x = fabs(WORK((2 * (first + t) + 1) * m - (2 * output + 1) * n)) / WORK(2 * max(n, m));
            return scale * (RADIUS == 1   ? 1 - x
                            : RADIUS == 2 ? keys_cubic(x, WORK(-0.5))
                                          : sinc(x) * sinc(x / 3));
        } else if (FILTER == AREA && !grows) {
            return WORK(min((output + 1) * n, (first + t + 1) * m) - max(output * n, (first + t) * m)) /
                   WORK(n);
        } else {
            return t ? fraction : 1 - fraction;
        }
    }
};

extern "C" __global__ void resample(
    RESULT* __restrict__ result,
    const Source* __restrict__ sources,
    const Window* __restrict__ windows,
    const Finish* __restrict__ finishes,
    const PIXEL* __restrict__ fill,  // For kept pixels beyond the resized image.
    int64 frames  // Consecutive images that share a source and a window.
) {
    const Strip strip(windows->rows.kept.length, windows->columns.kept.length);
    const unsigned sample = unsigned(strip.image) / unsigned(frames);
    const Source source = sources[sample];
    const Window window = windows[sample];
    const Finish finish = *finishes;
    const PIXEL* image = source.data + (strip.image - sample * frames) * source.frame_stride;
    const bool grows = window.rows.source.length < window.rows.resized ||
                       window.columns.source.length < window.columns.resized;

    const Taps across(window.columns, strip.column, grows);
    for (int row = strip.top; row < strip.bottom; ++row) {
        const Taps down(window.rows, row, grows);
        if (down.is_beyond() || across.is_beyond()) {
            for (int c = 0; c < CHANNELS; ++c) finish.write(result, strip, row, c, fill[c]);
        } else if constexpr (FILTER < LINEAR) {
            const PIXEL* pixel =
                image + down.index(0) * source.row_stride + across.index(0) * source.column_stride;
            for (int c = 0; c < CHANNELS; ++c) {
                finish.write(result, strip, row, c, pixel[c * source.channel_stride]);
            }
        } else {
            WORK total[CHANNELS] = {};
            for (int i = 0; i < down.count; ++i) {
                WORK line[CHANNELS] = {};
                for (int j = 0; j < across.count; ++j) {
                    const PIXEL* pixel =
                        image + down.index(i) * source.row_stride + across.index(j) * source.column_stride;
                    const WORK weight = across.weight(j);
                    for (int c = 0; c < CHANNELS; ++c) {
                        line[c] = add_tap(line[c], weight, pixel[c * source.channel_stride]);
                    }
                }
                const WORK weight = down.weight(i);
                for (int c = 0; c < CHANNELS; ++c) {
                    // Pillow stores bytes between its passes, which clips the first one's overshoot.
                    if (RADIUS > 0 && is_same<PIXEL, uint8>) line[c] = rounded_to<uint8>(line[c]);
                    total[c] = add_tap(total[c], weight, line[c]);
                }
            }
            for (int c = 0; c < CHANNELS; ++c) {
                finish.write(result, strip, row, c, rounded_to<PIXEL>(total[c]));
            }
        }
    }
}
