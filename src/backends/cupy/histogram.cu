// Count each byte in each channel of each image. A block counts in shared memory, and then adds to the
// result, which starts as zeros.

extern "C" __global__ void histogram(int* __restrict__ result, Images<uint8> images) {
    constexpr int BINS = CHANNELS * 256;
    __shared__ int counts[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += THREADS) counts[bin] = 0;
    __syncthreads();

    const Strip strip(images.height, images.width);
    for (int row = strip.top; row < strip.bottom; ++row) {
        for (int c = 0; c < CHANNELS; ++c) {
            atomicAdd(&counts[c * 256 + images.at(strip.image, row, strip.column, c)], 1);
        }
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += THREADS) {
        if (counts[bin]) atomicAdd(&result[int64(strip.image) * BINS + bin], counts[bin]);
    }
}
