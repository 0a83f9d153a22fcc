// Put a border around images. Macros: PIXEL.

extern "C" __global__ void pad(
    PIXEL* __restrict__ result,
    Images<PIXEL> images,
    int64 height,
    int64 width,
    int64 top,
    int64 left,
    int64 border,
    const PIXEL* __restrict__ fill
) {
    const Strip strip(height, width);
    const int x = source_of(strip.column - left, images.width, border);
    for (int row = strip.top; row < strip.bottom; ++row) {
        const int y = source_of(row - top, images.height, border);
        for (int c = 0; c < CHANNELS; ++c) {
            result[strip.interleaved(row, c)] = x < 0 || y < 0 ? fill[c] : images.at(strip.image, y, x, c);
        }
    }
}
