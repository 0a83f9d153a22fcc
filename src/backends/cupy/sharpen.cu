// Add to each inner pixel a multiple of its difference from the 3 by 3 box around it. Macros: PIXEL and WORK.

extern "C" __global__ void sharpen(
    PIXEL* __restrict__ result,
    Images<PIXEL> images,
    const WORK* __restrict__ gains,
    int64 frames  // Consecutive images that share a gain.
) {
    const Strip strip(images.height, images.width);
    const WORK gain = gains[unsigned(strip.image) / unsigned(frames)];
    const int x = strip.column;
    for (int y = strip.top; y < strip.bottom; ++y) {
        for (int c = 0; c < CHANNELS; ++c) {
            const auto at = [&](int row, int column) { return WORK(images.at(strip.image, row, column, c)); };
            const auto column_sum = [&](int column) {
                return at(y - 1, column) + at(y, column) + at(y + 1, column);
            };
            WORK value = at(y, x);
            if (0 < y && y < strip.height - 1 && 0 < x && x < strip.width - 1) {
                value += (9 * value - (column_sum(x - 1) + column_sum(x) + column_sum(x + 1))) * gain;
            }
            result[strip.interleaved(y, c)] = saturate<PIXEL>(value);
        }
    }
}
