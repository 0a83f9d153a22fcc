// Scale and shift each row by noise from its key, and clip. A thread takes one value.
// Macros: PIXEL, WORK, and those of noise_level.

struct Terms { double gain, noisy_gain, shift, noisy_shift, low, high; };

extern "C" __global__ void mix_noise(
    PIXEL* __restrict__ result,
    Rows<PIXEL> rows,
    const uint32* __restrict__ keys,
    int64 repeats,  // Consecutive values that share their noise.
    const Terms* __restrict__ terms,
    const float* __restrict__ levels
) {
    const int64 place = thread_number(), row = place / rows.length, n = place % rows.length;
    if (row >= rows.count) return;
    const Terms t = terms[row];
    const WORK noise = levels[noise_level(keys + 2 * row, n / repeats)], low = t.low, high = t.high;
    const WORK x = WORK(rows.at(row, n)) * (WORK(t.gain) + WORK(t.noisy_gain) * noise)
        + (WORK(t.shift) + WORK(t.noisy_shift) * noise);
    result[place] = saturate<PIXEL>(x < low ? low : x > high ? high : x);
}
