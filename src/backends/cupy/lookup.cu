// Map bytes through tables of shape (samples, tables_per_sample, 256).

extern "C" __global__ void lookup(
    uint8* __restrict__ result,
    Images<uint8> images,
    const uint8* __restrict__ tables,
    int64 tables_per_sample,  // 1 or CHANNELS.
    int64 frames              // Consecutive images that share tables.
) {
    const Strip strip(images.height, images.width);
    const uint8* own = tables + unsigned(strip.image) / unsigned(frames) * tables_per_sample * 256;
    const int step = tables_per_sample > 1 ? 256 : 0;
    for (int row = strip.top; row < strip.bottom; ++row) {
        for (int c = 0; c < CHANNELS; ++c) {
            result[strip.interleaved(row, c)] = own[c * step + images.at(strip.image, row, strip.column, c)];
        }
    }
}
