// Blend each row with a picked row of `source`. A thread takes one value. Macros: PIXEL and WORK.

extern "C" __global__ void mix_samples(
    PIXEL* __restrict__ result,
    Rows<PIXEL> rows,
    Rows<PIXEL> source,
    const int64* __restrict__ picks,
    const float* __restrict__ weights
) {
    const int64 place = thread_number(), row = place / rows.length, n = place % rows.length;
    if (row >= rows.count) return;
    const WORK own = weights[row];
    result[place] = saturate<PIXEL>(own * WORK(rows.at(row, n)) + (1 - own) * WORK(source.at(picks[row], n)));
}
