// Add one echo to what comes out of a swept delay line with feedback. A thread takes one sample.
//
// The line is fed `x[n] + feedback * wet[n - 1]`, where `wet` is the last launch's result, or null for
// silence. The last launch gets a `mix`, and writes the finished sound. Macros: REAL and TAPS.

struct Mix { REAL dry, wet, earlier_wet; };

extern "C" __global__ void swept_delay(
    REAL* __restrict__ result,
    Rows<REAL> rows,
    const REAL* __restrict__ wet,
    const REAL* __restrict__ delays,
    int64 period,
    const int64* __restrict__ offsets,
    int64 channels,
    double feedback,
    const Mix* __restrict__ mix
) {
    const int64 place = thread_number(), row = place / rows.length, now = place % rows.length;
    if (row >= rows.count) return;

    const auto line = [&](int64 n) -> REAL {
        if (n < 0) return 0;
        return rows.at(row, n) + (wet && n > 0 ? REAL(feedback) * wet[row * rows.length + n - 1] : 0);
    };
    const auto delayed = [&](int64 n) -> REAL {
        if (n < 0) return 0;
        const REAL delay = delays[(n + offsets[row % channels]) % period], part = delay - floor(delay);
        const int64 newest = n - int64(delay);
        if (TAPS == 1) return line(newest);
        if (TAPS == 2) return (1 - part) * line(newest) + part * line(newest - 1);
        return (1 - part) * (1 - part / 2) * line(newest) + part * (2 - part) * line(newest - 1) +
               part * (part - 1) / 2 * line(newest - 2);
    };

    REAL value = delayed(now);
    if (mix) {
        value = mix->dry * rows.at(row, now) + mix->wet * value + mix->earlier_wet * delayed(now - 1);
        value = clamp(value, REAL(-1), REAL(1));
    }
    result[place] = value;
}
