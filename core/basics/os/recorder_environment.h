#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// How the recorder gets into a program, and stays out of our own helpers. Variables are written NAME=VALUE.
namespace ulpscope::platform {

inline constexpr const char* recorderFileName = "libulpscope-recorder.so";
inline constexpr const char* spoolVariable = "ULPSCOPE_SPOOL";

/// This process's variables, without what loads the recorder if this process is itself being recorded.
std::vector<std::string> environmentWithoutRecorder();

/// Replaces any variable of the same name.
void setVariable(std::vector<std::string>& environment, const std::string& variable);

/// The path of `recorder` must hold no space and no colon.
void addRecorder(std::vector<std::string>& environment, const std::filesystem::path& recorder,
                 const std::filesystem::path& spool);

} // namespace ulpscope::platform
