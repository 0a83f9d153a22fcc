// Copy images, but for their boxes, which come from other images or, given NOISE_BITS, are noise.
// Macros: PIXEL.

struct Box { int top, left, bottom, right; };

extern "C" __global__ void fill_boxes(
    PIXEL* __restrict__ result,
    Images<PIXEL> images,
    int64 planes,  // Consecutive images that are one sample.
    const Box* __restrict__ boxes,
    int64 boxes_per_sample,
#ifdef NOISE_BITS
    const uint32* __restrict__ keys,
    const PIXEL* __restrict__ levels
#else
    Images<PIXEL> source,
    const int64* __restrict__ picks  // For each image, the image of the source that fills it.
#endif
) {
    const Strip strip(images.height, images.width);
    const int64 sample = unsigned(strip.image) / unsigned(planes);
    const int x = strip.column;
    for (int y = strip.top; y < strip.bottom; ++y) {
        bool covered = false;
        for (int k = 0; k < boxes_per_sample; ++k) {
            const Box box = boxes[sample * boxes_per_sample + k];
            covered |= box.top <= y && y < box.bottom && box.left <= x && x < box.right;
        }
        for (int c = 0; c < CHANNELS; ++c) {
            const int64 place = strip.interleaved(y, c);
            if (!covered) {
                result[place] = images.at(strip.image, y, x, c);
            } else {
#ifdef NOISE_BITS
                const int64 index = place - sample * planes * images.height * images.width * CHANNELS;
                result[place] = levels[noise_level(keys + 2 * sample, index)];
#else
                result[place] = source.at(picks[strip.image], y, x, c);
#endif
            }
        }
    }
}
