// The names that kernels share with OpenCL C. None of this does any arithmetic.
typedef signed char schar;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif

template <typename To, typename From>
__device__ inline To bits_as(From value)
{
    To result;
    memcpy(&result, &value, sizeof result);
    return result;
}

#define as_schar bits_as<schar>
#define as_uchar bits_as<uchar>
#define as_short bits_as<short>
#define as_ushort bits_as<ushort>
#define as_int bits_as<int>
#define as_uint bits_as<uint>
#define as_long bits_as<long>
#define as_ulong bits_as<ulong>
#define as_float bits_as<float>
#define as_double bits_as<double>

// OpenCL's sincos returns the sine.
__device__ inline float sincosf(float x, float* cosine)
{
    float sine;
    sincosf(x, &sine, cosine);
    return sine;
}

__device__ inline double sincos(double x, double* cosine)
{
    double sine;
    sincos(x, &sine, cosine);
    return sine;
}
