// What a CUDA kernel needs once it is translated to OpenCL C.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable

typedef char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
typedef uchar uint8_t, cuda_uchar; typedef ushort uint16_t, cuda_ushort; typedef uint uint32_t, cuda_uint;
typedef ulong uint64_t, cuda_ulong;

#define __launch_bounds__(threads)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_PI_F M_PI_F
#define CUDART_PI M_PI
#define cuda_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define cuda_fence() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define cuda_abs(x) ((__typeof__(+(x)))abs(x))
#define cuda_sincos(x, sine, cosine) (*(sine) = sincos(x, cosine))

// CUDA's vectors are structs, and one of three lanes has no padding.
#define VECTORS(T) \
    typedef struct __align__(2 * sizeof(T)) { T x, y; } cuda_##T##2; \
    typedef struct { T x, y, z; } cuda_##T##3; \
    typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) { T x, y, z, w; } cuda_##T##4; \
    static cuda_##T##2 make_##T##2(T x, T y) { cuda_##T##2 v = {x, y}; return v; } \
    static cuda_##T##3 make_##T##3(T x, T y, T z) { cuda_##T##3 v = {x, y, z}; return v; } \
    static cuda_##T##4 make_##T##4(T x, T y, T z, T w) { cuda_##T##4 v = {x, y, z, w}; return v; }
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint) VECTORS(float)

// CUDA never fuses or rearranges its _rn operations. NVIDIA's OpenCL driver fuses across a volatile variable, but
// nothing can be fused into an fma.
#define ROUNDED(T) \
    static T cuda_once_##T(volatile T a, volatile T b, volatile T c) { volatile T result = fma(a, b, c); return result; } \
    static T cuda_add_##T(T a, T b) { return cuda_once_##T(a, 1.0f, b); } \
    static T cuda_subtract_##T(T a, T b) { return cuda_once_##T(b, -1.0f, a); } \
    static T cuda_multiply_##T(T a, T b) { return cuda_once_##T(a, b, -0.0f); }
ROUNDED(float)
#ifdef cl_khr_fp64
VECTORS(double)
ROUNDED(double)
static double cuda_divide_double(volatile double a, volatile double b) { return a / b; }
static float cuda_divide_float(float a, float b) { return (float)cuda_divide_double(a, b); }
static float cuda_sqrt_float(volatile double a) { return (float)sqrt(a); }
#else
static float cuda_divide_float(volatile float a, volatile float b) { return a / b; }
static float cuda_sqrt_float(float a) { return sqrt(a); }
#endif
static int cuda_mul24(int a, int b) { return (uint)(a << 8 >> 8) * (uint)(b << 8 >> 8); }
static uint cuda_umul24(uint a, uint b) { return (a & 0xffffff) * (b & 0xffffff); }
static float cuda_saturate(float x) { return fmin(fmax(x, 0.0f), 1.0f); }

#define ATOMIC_ADD(space, T, Bits, exchange) \
    static T cuda_atomic_add_##space##_##T(volatile space T* sum, T term) \
    { \
        Bits seen = 0, expected; \
        do { \
            expected = seen; \
            seen = exchange((volatile space Bits*)sum, expected, as_##Bits(as_##T(expected) + term)); \
        } while (seen != expected); \
        return as_##T(seen); \
    }
