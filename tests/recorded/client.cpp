// An OpenCL program for the recorder to record. Its first argument names what it does, and it prints its results. It
// runs on the first device whose platform's name holds CLIENT_PLATFORM. With OPENS_LOADER it is not linked to the
// loader, but opens it.
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include <cmath>
#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef OPENS_LOADER
#define CL(name) reinterpret_cast<decltype(&cl##name)>(dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), "cl" #name))
#else
#define CL(name) cl##name
#endif

namespace {

constexpr const char* simpleSource = R"(
kernel void add(global float* values, float amount) { values[get_global_id(0)] += amount; }
kernel void twice(global const float* in, global float* out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
kernel void stray(global float* values, long far) { values[far] = 1; }
typedef struct { int shift; float factor; } Tuning;
kernel void reverse(global float* values, local float* tile, Tuning tuning, global float* unused)
{
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)] * tuning.factor + tuning.shift;
}
)";

constexpr std::size_t count = 256;

std::vector<std::string> arguments;
cl_device_id device = nullptr;
cl_context context = nullptr;
cl_command_queue queue = nullptr;

void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        std::fprintf(stderr, "OpenCL error %d\n", status);
        std::exit(70);
    }
}

template <typename Make, typename... Arguments>
auto made(Make make, Arguments... given)
{
    cl_int status = CL_SUCCESS;
    const auto object = make(given..., &status);
    check(status);
    return object;
}

void openDevice(cl_device_type type)
{
    std::array<cl_platform_id, 16> platforms{};
    cl_uint found = 0;
    check(CL(GetPlatformIDs)(platforms.size(), platforms.data(), &found));
    const char* wanted = std::getenv("CLIENT_PLATFORM");
    for (cl_uint i = 0; i < found && !device; ++i) {
        std::string name(256, '\0');
        CL(GetPlatformInfo)(platforms.at(i), CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
        if (name.find(wanted ? wanted : "Portable") != std::string::npos) {
            check(CL(GetDeviceIDs)(platforms.at(i), type, 1, &device, nullptr));
        }
    }
    cl_device_type actual = 0;
    check(CL(GetDeviceInfo)(device, CL_DEVICE_TYPE, sizeof actual, &actual, nullptr));
    check((actual & type) != 0 ? CL_SUCCESS : CL_INVALID_DEVICE_TYPE);
    context = made(CL(CreateContext), nullptr, 1, &device, nullptr, nullptr);
    queue = made(CL(CreateCommandQueue), context, device, CL_QUEUE_PROFILING_ENABLE);
}

std::string textOf(const std::string& file)
{
    return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

cl_program programOf(const char* source)
{
    return made(CL(CreateProgramWithSource), context, 1, &source, nullptr);
}

cl_program built(cl_program program, const char* options = "")
{
    check(CL(BuildProgram)(program, 1, &device, options, nullptr, nullptr));
    return program;
}

cl_program simple()
{
    static cl_program program = built(programOf(simpleSource));
    return program;
}

template <typename... Values>
cl_kernel kernelOf(cl_program program, const char* name, Values... values)
{
    cl_kernel kernel = made(CL(CreateKernel), program, name);
    cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer's argument is its handle.
    (check(CL(SetKernelArg)(kernel, index++, sizeof values, static_cast<const void*>(&values))), ...);
    return kernel;
}

cl_event launch(cl_kernel kernel, std::vector<cl_event> waits = {}, cl_command_queue on = queue,
                std::size_t items = count)
{
    cl_event event = nullptr;
    check(CL(EnqueueNDRangeKernel)(on, kernel, 1, nullptr, &items, nullptr, waits.size(),
                                   waits.empty() ? nullptr : waits.data(), &event));
    return event;
}

std::vector<float> counting(std::size_t size = count)
{
    std::vector<float> values(size);
    std::iota(values.begin(), values.end(), 0.0F);
    return values;
}

cl_mem bufferOf(std::vector<float> values = counting(), cl_mem_flags flags = 0)
{
    return made(CL(CreateBuffer), context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data());
}

void print(cl_mem buffer, std::size_t size = count)
{
    std::vector<float> values(size);
    check(CL(EnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, size * sizeof(float), values.data(), 0, nullptr, nullptr));
    std::printf("%g %g %.17g\n", values.front(), values.back(), std::accumulate(values.begin(), values.end(), 0.0));
    std::fflush(stdout);
}

/// The pipeline in photo.cl, which must be in the working folder, on a picture of a disc before a sky.
void photo()
{
    constexpr int width = 96;
    constexpr int height = 64;
    std::vector<cl_uchar> pixels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const int distance = (x - 60) * (x - 60) + (y - 26) * (y - 26);
            pixels.push_back(distance < 300 ? 235 : y > 48 ? 40 + (x * 37 + y * 11) % 50 : 110 + 2 * y + x / 12);
        }
    }
    cl_program program = built(programOf(textOf("photo.cl").c_str()), "-I .");
    cl_mem bytes = made(CL(CreateBuffer), context, CL_MEM_COPY_HOST_PTR, pixels.size(), pixels.data());
    cl_mem first = bufferOf(std::vector<float>(pixels.size()));
    cl_mem second = bufferOf(std::vector<float>(pixels.size()));
    const auto apply = [&](const char* name, cl_mem in, cl_mem out) {
        const std::array<std::size_t, 2> size{width, height};
        const std::array<std::size_t, 2> group{8, 8};
        check(CL(EnqueueNDRangeKernel)(queue, kernelOf(program, name, in, out, width, height), 2, nullptr, size.data(),
                                       group.data(), 0, nullptr, nullptr));
    };
    apply("decode", bytes, first);
    for (int pass = 0; pass < 5; ++pass) {
        apply("smooth", first, second);
        std::swap(first, second);
    }
    apply("local_contrast", first, second);
    apply("encode", second, bytes);
    check(CL(EnqueueReadBuffer)(queue, bytes, CL_TRUE, 0, pixels.size(), pixels.data(), 0, nullptr, nullptr));
    std::printf("%d\n", std::accumulate(pixels.begin(), pixels.end(), 0));
}

/// Takes the number of launches and of values.
void repeat()
{
    const std::size_t size = arguments.size() > 2 ? std::stoul(arguments[2]) : count;
    cl_mem values = bufferOf(counting(size));
    for (unsigned long i = 0; i < std::stoul(arguments.at(1)); ++i) {
        cl_kernel kernel = kernelOf(simple(), "add", values, 1.0F);
        CL(ReleaseEvent)(launch(kernel, {}, queue, size));
        CL(ReleaseKernel)(kernel);
        if (i % 100 == 0) {
            check(CL(Finish)(queue));
        }
    }
    print(values, size);
}

/// As `repeat`, and then prints its peak memory in KiB.
void peakMemory()
{
    repeat();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%ld\n", usage.ru_maxrss);
}

/// Four threads add to one buffer through one queue, and each to its own through its own.
void threads()
{
    cl_mem shared = bufferOf();
    cl_program program = simple();
    std::vector<std::jthread> workers(4);
    for (std::jthread& worker : workers) {
        worker = std::jthread([&] {
            cl_command_queue own = made(CL(CreateCommandQueue), context, device, 0);
            cl_mem values = bufferOf();
            for (int i = 0; i < 3; ++i) {
                launch(kernelOf(program, "add", shared, 1.0F));
                launch(kernelOf(program, "add", values, 0.5F), {}, own);
            }
            check(CL(Finish)(own));
        });
    }
    workers.clear();
    print(shared);
}

/// The first launch waits for a user event, which is set only once a later launch has finished. A fill from another
/// queue overwrites its output as soon as it may.
void outOfOrder()
{
    cl_command_queue loose = made(CL(CreateCommandQueue), context, device,
                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    cl_mem in = bufferOf();
    cl_mem out = bufferOf();
    cl_mem other = bufferOf();
    cl_event gate = made(CL(CreateUserEvent), context);
    cl_event first = launch(kernelOf(simple(), "add", in, 10.0F), {gate}, loose);
    cl_event second = launch(kernelOf(simple(), "twice", in, out), {first}, loose);
    cl_event free = launch(kernelOf(simple(), "add", other, 3.0F), {}, loose);
    const float filling = -1;
    check(CL(EnqueueFillBuffer)(queue, in, &filling, sizeof filling, 0, count * sizeof filling, 1, &second, nullptr));
    check(CL(Flush)(queue));
    // NVIDIA's driver runs nothing past a command that waits, so there the later launch must not be waited for.
    if (arguments.front() == "out-of-order") {
        check(CL(WaitForEvents)(1, &free));
    }
    check(CL(SetUserEventStatus)(gate, CL_COMPLETE));
    check(CL(Flush)(loose));
    print(out);
    cl_command_type type = 0;
    check(CL(GetEventInfo)(second, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
    check(type == CL_COMMAND_NDRANGE_KERNEL ? CL_SUCCESS : CL_INVALID_EVENT);
}

/// Launches from an event's callback, while the main thread launches too.
void callback()
{
    cl_mem values = bufferOf();
    static cl_kernel later = kernelOf(simple(), "add", values, 2.0F);
    static cl_event done = made(CL(CreateUserEvent), context);
    cl_event first = launch(kernelOf(simple(), "add", values, 1.0F));
    const auto then = [](cl_event, cl_int, void*) {
        launch(later);
        check(CL(SetUserEventStatus)(done, CL_COMPLETE));
    };
    check(CL(SetEventCallback)(first, CL_COMPLETE, then, nullptr));
    launch(kernelOf(simple(), "add", values, 4.0F));
    check(CL(Flush)(queue));
    check(CL(WaitForEvents)(1, &done));
    print(values);
}

/// Two parts of one buffer, and then a buffer with a part of itself.
void subBuffers()
{
    cl_mem parent = bufferOf(counting(8 * count));
    const auto part = [&](std::size_t place) {
        const cl_buffer_region region{place * count * sizeof(float), count * sizeof(float)};
        return made(CL(CreateSubBuffer), parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    };
    launch(kernelOf(simple(), "twice", part(4), part(0)));
    launch(kernelOf(simple(), "twice", parent, part(4)));
    print(parent, 8 * count);
}

/// The host's own memory, memory that the host may not read, local memory, a struct, a null pointer and an offset.
void argumentKinds()
{
    std::vector<float> own = counting();
    cl_mem host = made(CL(CreateBuffer), context, CL_MEM_USE_HOST_PTR, count * sizeof(float), own.data());
    cl_mem hidden = bufferOf(counting(), CL_MEM_HOST_NO_ACCESS);
    launch(kernelOf(simple(), "twice", host, hidden));
    launch(kernelOf(simple(), "twice", hidden, host));
    const struct {
        cl_int shift = 1;
        cl_float factor = 0.5F;
    } tuning;
    const std::size_t group = 16;
    const std::size_t half = count / 2;
    cl_kernel kernel = kernelOf(simple(), "reverse", host);
    check(CL(SetKernelArg)(kernel, 1, group * sizeof(float), nullptr));
    check(CL(SetKernelArg)(kernel, 2, sizeof tuning, &tuning));
    check(CL(SetKernelArg)(kernel, 3, sizeof(cl_mem), nullptr));
    check(CL(EnqueueNDRangeKernel)(queue, kernel, 1, &half, &half, &group, 0, nullptr, nullptr));
    print(host);
}

/// Every fourth value is an unused channel that holds rubbish, which the kernel passes on.
void padding()
{
    std::vector<float> pixels = counting();
    for (std::size_t i = 3; i < count; i += 4) {
        pixels[i] = i == 3 ? NAN : 1e30F;
    }
    cl_program program =
        built(programOf("kernel void dim(global const float4* in, global float4* out) {"
                        " float4 p = in[get_global_id(0)]; out[get_global_id(0)] = (float4)(p.xyz * 0.5f, p.w); }"));
    launch(kernelOf(program, "dim", bufferOf(pixels), bufferOf()), {}, queue, count / 4);
    check(CL(Finish)(queue));
}

void images()
{
    cl_program program =
        built(programOf(R"(kernel void shift(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
        {
            int2 at = (int2)(get_global_id(0) % 8, get_global_id(0) / 8);
            write_imagef(out, at, read_imagef(in, sampler, at + (int2)(1, 0)));
        })"));
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    std::vector<float> pixels = counting();
    cl_mem in =
        made(CL(CreateImage), context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, &format, &shape, pixels.data());
    cl_mem out = made(CL(CreateImage), context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data());
    launch(kernelOf(program, "shift", in,
                    made(CL(CreateSampler), context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST), out),
           {}, queue, 64);
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> extent{8, 8, 1};
    check(CL(EnqueueReadImage)(queue, out, CL_TRUE, origin.data(), extent.data(), 0, 0, pixels.data(), 0, nullptr,
                               nullptr));
    print(bufferOf(pixels));
}

/// Two units with a macro of the same name. One header is a program, and the other a file that is deleted at once.
void compileAndLink()
{
    std::ofstream("passing.h") << "#define ONE 1\n";
    cl_program header = programOf("typedef struct { float value; } Boxed;\nfloat scaled(float x);\n");
    const char* name = "library.h";
    const std::array units{programOf("#include \"library.h\"\nfloat scaled(float x) { return x * AMOUNT; }\n"),
                           programOf("#include \"library.h\"\n#include <passing.h>\n"
                                     "kernel void use(global float* v) { v[get_global_id(0)] = "
                                     "scaled(v[get_global_id(0)]) + AMOUNT + ONE; }\n")};
    check(CL(CompileProgram)(units[0], 1, &device, "-DAMOUNT=4", 1, &header, &name, nullptr, nullptr));
    check(CL(CompileProgram)(units[1], 1, &device, "-D AMOUNT=100 -I .", 1, &header, &name, nullptr, nullptr));
    std::remove("passing.h");
    cl_mem values = bufferOf();
    launch(kernelOf(made(CL(LinkProgram), context, 1, &device, "", units.size(), units.data(), nullptr, nullptr), "use",
                    values));
    print(values);
}

/// Keeps its binary in the file `cache`, and falls back to source as caching programs do.
void cached()
{
    std::string binary = textOf("cache");
    std::size_t size = binary.size();
    const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
    cl_program program =
        size > 0 ? CL(CreateProgramWithBinary)(context, 1, &device, &size, &start, nullptr, nullptr) : nullptr;
    if (program) {
        built(program);
    } else {
        program = built(
            programOf("kernel void add(global float* values, float amount) { values[get_global_id(0)] += amount; }"));
        check(CL(GetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
        binary.resize(size);
        char* target = binary.data();
        check(CL(GetProgramInfo)(program, CL_PROGRAM_BINARIES, sizeof target, static_cast<void*>(&target), nullptr));
        std::ofstream("cache") << binary;
    }
    cl_mem values = bufferOf();
    launch(kernelOf(program, "add", values, 1.0F));
    print(values);
}

/// Shared virtual memory, and a launch that the driver refuses, between two ordinary ones.
void unrecordable()
{
    cl_mem values = bufferOf();
    cl_kernel kernel = kernelOf(simple(), "add", values, 1.0F);
    launch(kernel);
    const std::size_t group = 100;
    std::printf("%d\n", CL(EnqueueNDRangeKernel)(queue, kernel, 1, nullptr, &count, &group, 0, nullptr, nullptr));
    check(CL(SetKernelArgSVMPointer)(kernel, 0, CL(SVMAlloc)(context, CL_MEM_READ_WRITE, count * sizeof(float), 0)));
    launch(kernel);
    launch(kernelOf(simple(), "add", values, 1.0F));
    print(values);
}

/// On a CPU driver, the second kernel takes the process down.
void crash()
{
    const rlimit noCoreDumps{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDumps);
    cl_mem values = bufferOf();
    launch(kernelOf(simple(), "add", values, 1.0F));
    launch(kernelOf(simple(), "stray", values, cl_long{1} << 55), {}, queue, 1);
    print(values);
}

void hang()
{
    repeat();
    pause();
}

/// Prints whether dlsym still counts RTLD_NEXT from its caller, and whether it finds a library that is not there.
void lookUp()
{
    std::printf("%d %d\n", static_cast<int>(dlsym(RTLD_NEXT, "dlsym") == dlsym(RTLD_DEFAULT, "dlsym")),
                static_cast<int>(dlsym(RTLD_DEFAULT, "nvrtcCreateProgram") != nullptr));
}

} // namespace

int main(int argc, char** argv)
{
    const std::map<std::string, void (*)()> scenes{{"photo", photo},
                                                   {"repeat", repeat},
                                                   {"gpu-only", repeat},
                                                   {"peak-memory", peakMemory},
                                                   {"threads", threads},
                                                   {"out-of-order", outOfOrder},
                                                   {"user-event", outOfOrder},
                                                   {"callback", callback},
                                                   {"padding", padding},
                                                   {"sub-buffers", subBuffers},
                                                   {"argument-kinds", argumentKinds},
                                                   {"images", images},
                                                   {"link", compileAndLink},
                                                   {"cached", cached},
                                                   {"unrecordable", unrecordable},
                                                   {"crash", crash},
                                                   {"hang", hang},
                                                   {"look-up", lookUp}};
    arguments.assign(argv + 1, argv + argc);
    openDevice(arguments.at(0) == "gpu-only" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL);
    scenes.at(arguments[0])();
}
