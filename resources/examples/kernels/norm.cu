// Layer normalisation: each thread brings one row to mean 0 and variance 1.
__global__ void layer_norm(const float* x, float* out, int n)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f, squares = 0.0f;
    for (int j = 0; j < n; j++) {
        float value = x[row * n + j];
        sum += value;
        squares += value * value;
    }
    float mean = sum / n;
    float variance = squares / n - mean * mean;
    float scale = rsqrtf(variance + 1e-5f);
    for (int j = 0; j < n; j++) {
        out[row * n + j] = (x[row * n + j] - mean) * scale;
    }
}
