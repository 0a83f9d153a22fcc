// From complex (rows, frames, bins) to (rows, bands, frames): magnitudes to a power, summed by a bank.
//
// A block takes TILE frames of a row. It reads them as one piece of memory, and neighbouring threads write
// neighbouring frames. Without a bank, each bin is a band. Macros: REAL and TILE.

struct alignas(2 * sizeof(REAL)) Complex { REAL real, imaginary; };

__device__ inline REAL magnitude(Complex z, REAL power) {
    if (power == 2) return z.real * z.real + z.imaginary * z.imaginary;
    const REAL length = hypot(z.real, z.imaginary);
    return power == 1 ? length : pow(length, power);
}

extern "C" __global__ void band_powers(
    REAL* __restrict__ result,
    const Complex* __restrict__ spectra,
    int64 frames,
    int64 bins,
    double power,
    const REAL* __restrict__ bank,
    const Extent* __restrict__ extents,
    int64 bands
) {
    const unsigned tiles = (frames + TILE - 1) / TILE;
    const int64 row = blockIdx.x / tiles, frame = int64(blockIdx.x % tiles) * TILE + threadIdx.x % TILE;
    if (frame >= frames) return;

    const Complex* spectrum = spectra + (row * frames + frame) * bins;
    for (int band = threadIdx.x / TILE; band < bands; band += THREADS / TILE) {
        REAL total = 0;
        if (bank) {
            for (int bin = extents[band].first; bin < extents[band].stop; ++bin) {
                total = fma(bank[band * bins + bin], magnitude(spectrum[bin], power), total);
            }
        } else {
            total = magnitude(spectrum[band], power);
        }
        result[(row * bands + band) * frames + frame] = total;
    }
}
