// The obvious programs that ulpscope is timed against. They share no code with it.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

class Device {
public:
    explicit Device(const std::string& deviceName) : m_context(named(deviceName)), m_queue(m_context) {}

    cl::Kernel build(const std::string& type, const std::string& formula, const char* options = "") const
    {
        const cl::Program program(m_context, "kernel void f(global const " + type + "* xs, global const " + type +
                                                 "* ys, global " + type + "* out) { size_t i = get_global_id(0); " +
                                                 type + " x = xs[i], y = ys[i]; out[i] = " + formula + "; }");
        program.build(options);
        return {program, "f"};
    }

    /// Sends the inputs, runs the kernel, and fetches the results.
    template <typename Real>
    void run(cl::Kernel& kernel, const std::vector<Real>& x, const std::vector<Real>* y, std::vector<Real>& results)
    {
        const std::size_t bytes = x.size() * sizeof(Real);
        for (cl_uint i = 0; i < m_buffers.size(); ++i) {
            if (!m_buffers[i]()) {
                m_buffers[i] = cl::Buffer(m_context, CL_MEM_READ_WRITE, bytes);
            }
            kernel.setArg(i, m_buffers[i]);
        }
        m_queue.enqueueWriteBuffer(m_buffers[0], CL_TRUE, 0, bytes, x.data());
        if (y) {
            m_queue.enqueueWriteBuffer(m_buffers[1], CL_TRUE, 0, bytes, y->data());
        }
        const auto start = Clock::now();
        m_queue.enqueueNDRangeKernel(kernel, cl::NullRange, x.size());
        m_queue.finish();
        m_kernelSeconds += secondsSince(start);
        m_queue.enqueueReadBuffer(m_buffers[2], CL_TRUE, 0, bytes, results.data());
    }

    double kernelSeconds() const { return m_kernelSeconds; }

private:
    static cl::Device named(const std::string& name)
    {
        std::vector<cl::Platform> platforms;
        cl::Platform::get(&platforms);
        for (const cl::Platform& platform : platforms) {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices) {
                if (device.getInfo<CL_DEVICE_NAME>().starts_with(name)) {
                    return device;
                }
            }
        }
        throw std::runtime_error("no device is called " + name);
    }

    cl::Context m_context;
    cl::CommandQueue m_queue;
    std::array<cl::Buffer, 3> m_buffers;
    double m_kernelSeconds = 0;
};

/// The largest value that `work(begin, end)` returns, for a share of the indices on each core.
template <typename Work>
double largestOnAllCores(std::size_t count, Work work)
{
    std::vector<double> largest(std::thread::hardware_concurrency());
    std::vector<std::jthread> threads;
    threads.reserve(largest.size());
    for (std::size_t core = 0; core < largest.size(); ++core) {
        threads.emplace_back(
            [&, core] { largest[core] = work(count * core / largest.size(), count * (core + 1) / largest.size()); });
    }
    threads.clear();
    return std::ranges::max(largest);
}

/// 0 where the exact value is not an ordinary number of the type.
template <typename Real, typename Exact>
double ulpError(Real result, Exact exact)
{
    using Limits = std::numeric_limits<Real>;
    if (!(std::fabs(exact) < Limits::max())) {
        return 0;
    }
    const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
    return static_cast<double>(std::ldexp(std::fabs(result - exact), Limits::digits - 1 - exponent));
}

void quickSuite(Device& target)
{
    const std::vector<std::pair<std::string, double (*)(double)>> probes{
        {"erf(x)", [](double x) { return std::erf(x); }},
        {"0.5f*x*(1.0f+erf(x*0.70710678118654752f))",
         [](double x) { return 0.5 * x * (1 + std::erf(x * 0.70710678118654752F)); }},
        {"exp(x)", [](double x) { return std::exp(x); }},
        {"log(fabs(x)+1.0f)", [](double x) { return std::log(std::fabs(x) + 1); }},
        {"tanh(x)", [](double x) { return std::tanh(x); }},
        {"pow(fabs(x)+1.0f,2.4f)", [](double x) { return std::pow(std::fabs(x) + 1, double{2.4F}); }},
        {"sqrt(fabs(x))", [](double x) { return std::sqrt(std::fabs(x)); }},
        {"1.0f/(fabs(x)+1.0f)", [](double x) { return 1 / (std::fabs(x) + 1); }}};
    std::vector<float> x(200'000);
    std::vector<float> results(x.size());
    std::ranges::generate(x, [i = 0]() mutable { return -8.0F + 16.0F * static_cast<float>(i++) / 199999.0F; });
    double worst = 0;
    for (const char* options :
         {"", "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-denorms-are-zero", "-cl-finite-math-only",
          "-cl-unsafe-math-optimizations", "-cl-fast-relaxed-math", "-cl-mad-enable -cl-no-signed-zeros",
          "-cl-fast-relaxed-math -cl-no-signed-zeros -cl-unsafe-math-optimizations"}) {
        for (const auto& [formula, reference] : probes) {
            cl::Kernel kernel = target.build("float", formula, options);
            target.run<float>(kernel, x, nullptr, results);
            for (std::size_t i = 0; i < x.size(); ++i) {
                const double exact = reference(x[i]);
                worst = std::max(worst, std::fabs(results[i] - exact) / std::max(std::fabs(exact), 0.008));
            }
        }
    }
    std::printf("{\"worst\": %g}\n", worst);
}

void everyExp(Device& target)
{
    cl::Kernel kernel = target.build("float", "exp(x)");
    std::vector<float> x(1 << 22);
    std::vector<float> results(x.size());
    double worst = 0;
    for (std::uint64_t first = 0; first >> 32 == 0; first += x.size()) {
        std::ranges::generate(
            x, [bits = static_cast<std::uint32_t>(first)]() mutable { return std::bit_cast<float>(bits++); });
        target.run<float>(kernel, x, nullptr, results);
        worst = std::max(worst, largestOnAllCores(x.size(), [&](std::size_t begin, std::size_t end) {
                             double largest = 0;
                             for (std::size_t i = begin; i < end; ++i) {
                                 largest = std::max(largest, ulpError(results[i], std::exp(double{x[i]})));
                             }
                             return largest;
                         }));
    }
    std::printf("{\"max_ulp\": %.4f, \"kernel_seconds\": %.3f}\n", worst, target.kernelSeconds());
}

void randomDoubles(Device& target, const std::string& name, double seconds)
{
    using Wide = long double;
    const std::map<std::string, Wide (*)(Wide, Wide)> references{
        {"exp", [](Wide x, Wide) { return std::exp(x); }},
        {"log", [](Wide x, Wide) { return std::log(x); }},
        {"sin", [](Wide x, Wide) { return std::sin(x); }},
        {"erf", [](Wide x, Wide) { return std::erf(x); }},
        {"pow", [](Wide x, Wide y) { return std::pow(x, y); }}};
    const auto reference = references.at(name);
    cl::Kernel kernel = target.build("double", name == "pow" ? "pow(x, y)" : name + "(x)");
    std::vector<double> x(1 << 20);
    std::vector<double> y(x.size());
    std::vector<double> results(x.size());
    double worst = 0;
    std::uint64_t count = 0;
    for (const auto start = Clock::now(); secondsSince(start) < seconds; count += x.size()) {
        largestOnAllCores(x.size(), [&](std::size_t begin, std::size_t end) {
            std::mt19937_64 random(count + begin);
            for (std::size_t i = begin; i < end; ++i) {
                x[i] = std::bit_cast<double>(random());
                y[i] = std::bit_cast<double>(random());
            }
            return 0.0;
        });
        target.run(kernel, x, &y, results);
        worst = std::max(worst, largestOnAllCores(x.size(), [&](std::size_t begin, std::size_t end) {
                             double largest = 0;
                             for (std::size_t i = begin; i < end; ++i) {
                                 largest = std::max(largest, ulpError(results[i], reference(x[i], y[i])));
                             }
                             return largest;
                         }));
    }
    std::printf("{\"max_ulp\": %.4f, \"count\": %lu}\n", worst, count);
}

} // namespace

int main(int argc, char** argv)
{
    const std::vector<std::string> words(argv + 1, argv + argc);
    Device target(words.at(0));
    if (words.at(1) == "quick") {
        quickSuite(target);
    } else if (words.at(1) == "every-exp") {
        everyExp(target);
    } else {
        randomDoubles(target, words.at(2), std::stod(words.at(3)));
    }
}
