#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpscope::cli {

enum class ExitStatus : std::uint8_t { Done = 0, CheckFailed = 1, BadInput = 2, DeviceTrouble = 3, Interrupted = 130 };

/// The command line as typed. Each command reads the parts that it offers.
struct Arguments {
    std::string subject; ///< The suite, formula or run file.
    std::vector<std::string> probes;
    std::vector<std::string> devices;
    std::vector<std::string> optionSets;
    std::vector<std::string> types;
    std::vector<unsigned> widths;
    std::vector<std::string> ranges;
    std::optional<std::size_t> samples;
    std::string spacing;
    bool exhaustive = false;
    std::optional<double> searchSeconds;
    std::string screen = "auto";
    std::optional<double> timeoutSeconds;
    std::string save;
    bool measuresBehaviour = false;
    bool check = false;
    bool json = false;
};

ExitStatus listDevices(const Arguments& arguments);
ExitStatus listProbes(const Arguments& arguments);
ExitStatus runSuite(const Arguments& arguments);
ExitStatus sweepFormula(const Arguments& arguments);
ExitStatus showRun(const Arguments& arguments);

} // namespace ulpscope::cli
