#pragma once

#include "app/cli/file_flags.h"

#include "app/cli/exit_status.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpscope::cli {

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

    std::vector<std::string> otherFormulas;
    bool addsRemedies = false;
    FileFlags file;

    std::vector<std::string> inputs;
    std::string observed;
    std::string feed;
    std::size_t repetitions = 0;
    std::string out;
    std::string addTo;

    std::string suite;
    std::optional<double> tolerance;
    std::optional<double> toleranceUlp;
    std::string matched;
    std::string matchedOptions;

    std::vector<std::string> runs;
    std::string newRun;
    std::vector<std::string> pairs;
    bool isStrict = false;
    bool retries = false;

    Expectations expectations() const { return {check, !devices.empty()}; }
};

ExitStatus listDevices(const Arguments& arguments);
ExitStatus listProbes(const Arguments& arguments);
ExitStatus runSuite(const Arguments& arguments);
ExitStatus sweepFormula(const Arguments& arguments);
ExitStatus showRun(const Arguments& arguments);
ExitStatus diffRuns(const Arguments& arguments);
ExitStatus resumeRun(const Arguments& arguments);
ExitStatus explainInput(const Arguments& arguments);
ExitStatus adviseOnOptions(const Arguments& arguments);
ExitStatus followDrift(const Arguments& arguments);
ExitStatus writeRepro(const Arguments& arguments);

} // namespace ulpscope::cli
