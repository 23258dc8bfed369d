// Sorts samples into bins.
__global__ void bins(const float *x, float *out, float scale, float offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float gain = 1.0f + 0.01f * sinf(x[i]);
  float pos = x[i] * scale + offset;
  float bin = floorf(pos);
  out[i] = bin * gain;
}
