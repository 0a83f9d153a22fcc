// One pass of a separable filter, mirrored about the outermost pixels. Macros: PIXEL, WORK, RESULT and DOWN.

extern "C" __global__ void blur(
    RESULT* __restrict__ result, Images<PIXEL> images, const WORK* __restrict__ weights, int64 taps,
    int64 frames_per_entry
) {
    const Strip strip(images.height, images.width);
    weights += strip.image / frames_per_entry * taps;
    for (int row = strip.top; row < strip.bottom; ++row) {
        WORK total[CHANNELS] = {};
        for (int t = 0; t < taps; ++t) {
            if (weights[t] == 0) continue;  // As for most taps of a sample that is skipped.
            const int shift = t - int(taps) / 2;
            const int y = DOWN ? mirrored(row + shift, images.height, false) : row;
            const int x = DOWN ? strip.column : mirrored(strip.column + shift, images.width, false);
            for (int c = 0; c < CHANNELS; ++c) {
                total[c] = add_tap(total[c], weights[t], images.at(strip.image, y, x, c));
            }
        }
        for (int c = 0; c < CHANNELS; ++c) result[strip.interleaved(row, c)] = saturate<RESULT>(total[c]);
    }
}
