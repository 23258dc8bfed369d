// Half the variance of each row.
__global__ void variance(const float *x, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float s = 0.0f, q = 0.0f;
  for (int j = 0; j < n; j++) {
    s += x[i * n + j];
    q += x[i * n + j] * x[i * n + j];
  }
  float mean = s / n;
  float meansq = q / n;
  float var = meansq - mean * mean;
  out[i] = var * 0.5f;
}
