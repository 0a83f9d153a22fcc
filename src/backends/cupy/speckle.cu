// Turn values white or black, by chances from their row's key. A thread takes one value.
// Macros: PIXEL, WORK, DRAW and CHANCE_BITS.

struct Limits { int salted, hit; };

extern "C" __global__ void speckle(
    PIXEL* __restrict__ result,
    Rows<PIXEL> rows,
    const uint32* __restrict__ keys,
    int64 repeats,  // Consecutive values that share their chance.
    const Limits* __restrict__ limits,
    double white
) {
    const int64 place = thread_number(), row = place / rows.length, n = place % rows.length;
    if (row >= rows.count) return;
    const int chance = random_word(keys + 2 * row, n / repeats) >> (32 - CHANCE_BITS);
    const PIXEL dot = saturate<PIXEL>(WORK(chance < limits[row].salted ? white : 0));
    result[place] = chance < limits[row].hit ? dot : rows.at(row, n);
}
