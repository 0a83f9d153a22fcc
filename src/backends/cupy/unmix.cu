// Find the bins that a bank sums to given bands, by the descent of primitives/audio/unmixing.py.
//
// A thread takes one frame and stops by itself, so the host never asks whether all have converged.
// Macros: REAL, and that module's FLOOR, SMALLEST_FACTOR, PATIENCE and PROGRESS.

struct Descent { REAL tolerance_loss, tolerance_change, rate, momentum; };

// One frame of a contiguous (rows, height, frames). Neighbouring threads touch neighbouring memory.
struct Column {
    REAL* data;
    int64 stride;

    __device__ REAL& operator[](int64 index) const { return data[index * stride]; }
};

// Like fmax, but a NaN wins.
__device__ inline REAL larger(REAL a, REAL b) { return a != a || a > b ? a : b; }

__device__ inline REAL dot(const REAL* weights, Extent extent, Column values) {
    REAL total = 0;
    for (int i = extent.first; i < extent.stop; ++i) total = fma(weights[i], values[i], total);
    return total;
}

extern "C" __global__ void unmix(
    REAL* __restrict__ result,
    Images<REAL> given,          // (rows, bands, frames, 1)
    REAL* __restrict__ scratch,  // (rows, 3, bands, frames)
    const REAL* __restrict__ bank,
    const Extent* __restrict__ bins_of_band,
    const REAL* __restrict__ shares,  // (bins, bands)
    const Extent* __restrict__ bands_of_bin,
    const REAL* __restrict__ widths,
    int64 bins,
    int64 most_steps,
    const Descent* __restrict__ descent
) {
    const int64 bands = given.height, frames = given.width;
    const int64 row = thread_number() / frames, frame = thread_number() % frames;
    if (row >= given.count) return;
    const auto column = [&](REAL* array, int64 top) { return Column{array + top * frames + frame, frames}; };
    const Column found = column(result, row * bins), wanted = column(scratch, 3 * row * bands),
                 errors = column(scratch, (3 * row + 1) * bands),
                 velocity = column(scratch, (3 * row + 2) * bands);

    REAL peak = 0;
    for (int band = 0; band < bands; ++band) {
        wanted[band] = widths[band] > 0 ? larger(given.at(row, band, frame, 0), 0) : 0;
        peak = larger(peak, wanted[band]);
    }
    for (int band = 0; band < bands; ++band) {
        if (peak > 0) wanted[band] /= peak;
        errors[band] = widths[band] > 0 ? wanted[band] / widths[band] : 0;  // For now, the band's level.
        velocity[band] = 0;
    }
    for (int bin = 0; bin < bins; ++bin) found[bin] = dot(shares + bin * bands, bands_of_bin[bin], errors);

    REAL goal = 0, patience = 1;
    for (int64 step = 0; step < most_steps; ++step) {
        REAL loss = 0;
        for (int band = 0; band < bands; ++band) {
            const REAL sum = dot(bank + band * bins, bins_of_band[band], found);
            errors[band] = 2 * (wanted[band] - sum) / (wanted[band] + sum + REAL(FLOOR));
            loss += errors[band] * errors[band];
        }
        loss /= bands;
        const bool better = step == 0 || loss < goal;
        if (better) goal = loss * REAL(PROGRESS) - descent->tolerance_change;
        patience = better ? REAL(PATIENCE) : patience - 1;
        if (!(loss > descent->tolerance_loss && patience > 0)) break;

        for (int band = 0; band < bands; ++band) {
            const bool keeps = better && velocity[band] * errors[band] > 0;
            velocity[band] = (keeps ? descent->momentum * velocity[band] : 0) + descent->rate * errors[band];
        }
        for (int bin = 0; bin < bins; ++bin) {
            const REAL change = dot(shares + bin * bands, bands_of_bin[bin], velocity);
            found[bin] *= larger(1 + change, REAL(SMALLEST_FACTOR));
        }
    }
    for (int bin = 0; bin < bins; ++bin) found[bin] *= peak;
}
