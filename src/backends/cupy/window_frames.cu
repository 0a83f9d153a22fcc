// Cut rows into frames, as (rows, frames, size), and multiply them by a window. Macros: REAL.
//
// A warp of 32 threads takes one frame.

extern "C" __global__ void window_frames(
    REAL* __restrict__ result,
    Rows<REAL> rows,
    const REAL* __restrict__ window,
    int64 size,
    int64 hop,
    int64 frames
) {
    const int64 frame = thread_number() / 32, row = frame / frames, start = frame % frames * hop;
    if (row >= rows.count) return;
    for (int64 n = threadIdx.x % 32; n < size; n += 32) {
        result[frame * size + n] = rows.at(row, start + n) * window[n];
    }
}
