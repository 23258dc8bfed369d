// Host code beside a kernel, as a CUDA file usually has.
#include <stdio.h>
#include <cuda_runtime.h>
#include <cmath>
#include <vector>
#include "device_launch_parameters.h"
using namespace std;
#define CHECK(c) do { cudaError_t e = c; if (e != cudaSuccess) printf("bad"); } while (0)
const int TILE = 16;
struct Params { float gain; int n; float3 shift; };
static void fill(std::vector<float>& v) { for (auto& x : v) x = rand(); }
__device__ __forceinline__ float soft(const float* p, int i) { return logf(1.0f + expf(p[i])); }
extern "C" __global__ void __launch_bounds__(256) run(const float* __restrict__ x, float4* y, float* total, Params p, bool flag) {
  __shared__ float tile[TILE];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < TILE) tile[threadIdx.x] = threadIdx.x * 0.1f;
  __syncthreads();
  if (i >= p.n) return;
  const float* mine = x + i;
  auto v = soft(mine, 0) * p.gain + tile[i % TILE];
  float s, c; sincosf(v, &s, &c);
  y[i] = make_float4(static_cast<float>(v), float(s) * M_PI, std::abs(c) + p.shift.y, fmaxf(v, 0) + powf(v, 2) + min(i, 3));
  if (flag) atomicAdd(total, 1.0f);
}
int main() { std::vector<float> v(10); fill(v); float* d; CHECK(cudaMalloc(&d, 40)); run<<<1, 32>>>(d, 0, 0, {}, true); return 0; }
