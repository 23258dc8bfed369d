// A CUDA program for the recorder to record, on the mock. It launches a kernel that NVRTC compiled, one that came
// compiled, and one into a graph.
#include <array>
#include <cstdio>
#include <numeric>

#include <dlfcn.h>

extern "C" {
int cuInit(unsigned);
int cuMemAlloc(void** memory);
int cuModuleLoadData(void** module, const char* image);
int cuModuleGetFunction(void** function, void* module, const char* name);
int cuLaunchKernel(void* function, unsigned blocks, unsigned threads, void* stream, void** values);
int nvrtcCreateProgram(void** program, const char* source, const char* name, int count, const char* const* headers,
                       const char* const* headerNames);
int nvrtcGetPTX(void* program, char* code);
}

int main()
{
    const char* header = "#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)\n";
    const char* headerName = "index.h";
    const std::array options{"-ftz=true", "--gpu-architecture=compute_80", "--define-macro=REAL=float"};
    void* program = nullptr;
    std::array<char, 64> code{};
    nvrtcCreateProgram(&program,
                       "#include <index.h>\nextern \"C\" __global__ void axpy(REAL a, const REAL* x, REAL* y) { "
                       "y[INDEX] += a * x[INDEX]; }",
                       "axpy.cu", 1, &header, &headerName);
    reinterpret_cast<int (*)(void*, int, const char* const*)>(
        dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "nvrtcCompileProgram"))(program, options.size(), options.data());
    nvrtcGetPTX(program, code.data());

    cuInit(0);
    void* pool = nullptr;
    cuMemAlloc(&pool);
    auto* x = static_cast<float*>(pool);
    float* y = x + 1024;
    std::iota(x, y, 0.0F);
    float a = 2;
    std::array<void*, 3> values{&a, static_cast<void*>(&x), static_cast<void*>(&y)};
    const auto launch = [&](const char* image, const char* symbol, void* stream) {
        void* module = nullptr;
        void* function = nullptr;
        cuModuleLoadData(&module, image);
        cuModuleGetFunction(&function, module, symbol);
        cuLaunchKernel(function, 4, 64, stream, values.data());
    };
    launch(code.data(), "axpy", nullptr);
    launch("compiled by nvcc", "_Z5scalefPKfPf", nullptr);
    launch(code.data(), "_ZN4blas5scaleIfEEvT_PKS1_PS1_", pool);
    std::printf("%g\n", y[255]);
}
