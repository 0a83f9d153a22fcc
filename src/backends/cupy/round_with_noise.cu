// Add noise, drawn from each row's key, and round to `steps` levels for each unit. A thread takes one sample.
// Macros: REAL, and those of noise_level.

extern "C" __global__ void round_with_noise(
    REAL* __restrict__ result,
    Rows<REAL> rows,
    const uint32* __restrict__ keys,
    const REAL* __restrict__ levels,
    double steps
) {
    const int64 place = thread_number(), row = place / rows.length, n = place % rows.length;
    if (row >= rows.count) return;
    result[place] =
        rint(rows.at(row, n) * REAL(steps) + levels[noise_level(keys + 2 * row, n)]) * REAL(1 / steps);
}
