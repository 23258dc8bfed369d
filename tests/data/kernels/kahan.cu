// The mean of each row, by compensated summation.
__global__ void kahan(const float *x, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f, c = 0.0f;
  for (int j = 0; j < n; j++) {
    float y = x[i * n + j] - c;
    float t = sum + y;
    c = (t - sum) - y;
    sum = t;
  }
  out[i] = sum / n;
}
