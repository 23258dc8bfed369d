// A weighted exponential approach to 1.
#define FAST_EXP(v) __expf(v)
__device__ float decay(float t) {
  float e = FAST_EXP(-t);
  return 1.0f - e;
}
__global__ void charge(const float *x, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float w = 1.5f + 0.25f * tanhf(x[i] * 300.0f);
  float d = decay(x[i]);
  out[i] = w * d;
}
