// A recursive filter in state-space form, in double. A block takes a row, and each thread a stretch of it.
//
// Each thread first finds the state that its stretch would leave if it began at rest. One thread then carries
// the true state from stretch to stretch, and all run again from there. Macros: REAL and ORDER.

struct Filter {
    double transition[ORDER][ORDER], drive[ORDER], tap[ORDER], direct;
    double leap[ORDER][ORDER];  // The transition across a whole stretch.
};

// state = matrix @ state + weight * input
__device__ inline void advance(
    double* state, const double (*matrix)[ORDER], const double* input, double weight
) {
    double next[ORDER];
    for (int i = 0; i < ORDER; ++i) {
        next[i] = weight * input[i];
        for (int j = 0; j < ORDER; ++j) next[i] = fma(matrix[i][j], state[j], next[i]);
    }
    for (int i = 0; i < ORDER; ++i) state[i] = next[i];
}

extern "C" __global__ void linear_filter(
    REAL* __restrict__ result, Rows<REAL> rows, const Filter* __restrict__ filter, int64 filters_per_row,
    int64 stretch, double limit
) {
    filter += blockIdx.x * filters_per_row;
    __shared__ double states[THREADS][ORDER];
    const int64 row = blockIdx.x, start = threadIdx.x * stretch;
    const int64 stop = start + stretch < rows.length ? start + stretch : rows.length;
    double state[ORDER] = {};
    for (int64 n = start; n < stop; ++n) advance(state, filter->transition, filter->drive, rows.at(row, n));
    for (int i = 0; i < ORDER; ++i) states[threadIdx.x][i] = state[i];
    __syncthreads();

    if (threadIdx.x == 0) {
        for (int t = 1; t < THREADS; ++t) {
            advance(state, filter->leap, states[t], 1);
            for (int i = 0; i < ORDER; ++i) states[t][i] = state[i];
        }
    }
    __syncthreads();

    for (int i = 0; i < ORDER; ++i) state[i] = threadIdx.x ? states[threadIdx.x - 1][i] : 0;
    for (int64 n = start; n < stop; ++n) {
        const double x = rows.at(row, n);
        double y = filter->direct * x;
        for (int i = 0; i < ORDER; ++i) y = fma(filter->tap[i], state[i], y);
        result[row * rows.length + n] = clamp(y, -limit, limit);
        advance(state, filter->transition, filter->drive, x);
    }
}
