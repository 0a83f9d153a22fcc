// The dot product of each frame's first `size` samples with each later `size`. A thread takes one lag.
// Macros: REAL.

extern "C" __global__ void lag_products(REAL* __restrict__ result, Rows<REAL> frames, int64 size) {
    const int64 place = thread_number(), lags = frames.length - size, frame = place / lags,
                lag = place % lags + 1;
    if (frame >= frames.count) return;
    REAL total = 0;
    for (int64 n = 0; n < size; ++n) total += frames.at(frame, n) * frames.at(frame, n + lag);
    result[place] = total;
}
