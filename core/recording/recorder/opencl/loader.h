#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_gl.h>

#include <stdexcept>
#include <string>

namespace ulpscope::recorder {

/// Null if the program's loader lacks it.
void* loaderFunction(const char* name);

/// The loader's own function, which the recorder's function of that name stands in front of.
#define REAL(function)                                                                                                 \
    ([] {                                                                                                              \
        static void* const address = ::ulpscope::recorder::loaderFunction(#function);                                  \
        return reinterpret_cast<decltype(&::function)>(address);                                                       \
    }())

/// One of the recorder's own calls failed.
struct DriverError : std::runtime_error {
    explicit DriverError(cl_int code) : std::runtime_error("OpenCL"), status(code) {}

    cl_int status;
};

inline void require(cl_int status)
{
    if (status != CL_SUCCESS) {
        throw DriverError(status);
    }
}

/// Asks one of the clGet...Info functions. A blank value if the driver does not answer.
template <typename Value, typename Query, typename Object>
Value infoOf(Query query, Object object, cl_uint name)
{
    Value value{};
    if constexpr (std::is_same_v<Value, std::string>) {
        std::size_t size = 0;
        query(object, name, 0, nullptr, &size);
        value.resize(size);
        query(object, name, size, value.data(), nullptr);
        return value.substr(0, value.find('\0'));
    } else {
        query(object, name, sizeof value, static_cast<void*>(&value), nullptr); // NOLINT(bugprone-sizeof-expression)
        return value;
    }
}

} // namespace ulpscope::recorder
