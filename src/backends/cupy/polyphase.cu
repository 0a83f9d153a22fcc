// Change the sample rate, by the weights of a `Bands`. A thread takes one output. Macros: REAL.

extern "C" __global__ void polyphase(
    REAL* __restrict__ result,
    Rows<REAL> rows,
    int64 length,
    int64 down,
    int64 up,
    const int64* __restrict__ starts,
    const REAL* __restrict__ weights,
    int64 span,
    int64 group
) {
    const int64 place = thread_number(), row = place / length, output = place % length;
    if (row >= rows.count) return;

    const int64 phase = output % up, first = output / up * down + starts[phase / group];
    const REAL* own = weights + phase / group * span * group + phase % group;
    const int64 stop = first + span < rows.length ? span : rows.length - first;
    REAL total = 0;
    for (int64 t = first < 0 ? -first : 0; t < stop; ++t) {
        total = fma(own[t * group], rows.at(row, first + t), total);
    }
    result[place] = total;
}
