// The first softmax value of each row.
__global__ void softmax(const float *x, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
  for (int j = 0; j < n; j++) {
    float e = expf(x[i * n + j]);
    sum += e;
  }
  float top = expf(x[i * n]);
  out[i] = top / sum;
}
