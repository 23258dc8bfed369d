// Most CUDA programs define these in a header of their own. Pasted lines come without it. No driver is given this file.
#define ULPSCOPE_OPERATOR(V, T, op, ...) \
    template <int = 0> V operator op(V a, V b) { V r = a; __VA_ARGS__; return r; } \
    template <int = 0> V operator op(V a, T b) { return a op ulpscope_all(a, b); } \
    template <int = 0> V operator op(T a, V b) { return ulpscope_all(b, a) op b; } \
    template <typename U> void operator op##=(V& a, U b) { a = a op b; }
#define ULPSCOPE_OPERATORS(T, op) \
    ULPSCOPE_OPERATOR(T##2, T, op, r.x op##= b.x, r.y op##= b.y) \
    ULPSCOPE_OPERATOR(T##3, T, op, r.x op##= b.x, r.y op##= b.y, r.z op##= b.z) \
    ULPSCOPE_OPERATOR(T##4, T, op, r.x op##= b.x, r.y op##= b.y, r.z op##= b.z, r.w op##= b.w)
#define ULPSCOPE_VECTORS(T) \
    inline T##2 ulpscope_all(T##2, T x) { return {x, x}; } \
    inline T##3 ulpscope_all(T##3, T x) { return {x, x, x}; } \
    inline T##4 ulpscope_all(T##4, T x) { return {x, x, x, x}; } \
    template <int = 0> T##2 operator-(T##2 a) { return {-a.x, -a.y}; } \
    template <int = 0> T##3 operator-(T##3 a) { return {-a.x, -a.y, -a.z}; } \
    template <int = 0> T##4 operator-(T##4 a) { return {-a.x, -a.y, -a.z, -a.w}; } \
    ULPSCOPE_OPERATORS(T, +) ULPSCOPE_OPERATORS(T, -) ULPSCOPE_OPERATORS(T, *) ULPSCOPE_OPERATORS(T, /)
ULPSCOPE_VECTORS(float)
ULPSCOPE_VECTORS(double)
