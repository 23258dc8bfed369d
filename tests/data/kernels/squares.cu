// The sum of squares of each work-group.
__global__ void squares(const float *a, float *out) { extern __shared__ float t[];
  int i = blockIdx.x * blockDim.x + threadIdx.x, l = threadIdx.x;
  t[l] = a[i] * a[i] + 0.1f;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (l < s) t[l] += t[l + s];
  }
  if (l == 0) out[blockIdx.x] = t[0];
}
