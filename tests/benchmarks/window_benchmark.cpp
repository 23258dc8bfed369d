// Times a first start on PoCL with an empty kernel cache, and the longest that the GUI thread goes without
// returning to its event loop. On a busy machine, trust CPU time over wall time.
// Then it opens runs of 1,000 to 100,000 cells, each in a process of its own, so that their memory can be compared.

#include "core/results/store/run_file.h"
#include "tests/ui/window_driver.h"
#include "ui/widgets/places.h"

#include <QApplication>
#include <QProcess>

#include <fmt/core.h>

#include <QLineEdit>
#include <QTableView>
#include <QTreeView>
#include <ctime>
#include <sys/resource.h>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

Seconds threadCpuTime()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

Seconds userTime()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return std::chrono::seconds(usage.ru_utime.tv_sec) + std::chrono::microseconds(usage.ru_utime.tv_usec);
}

/// Unlike getrusage's, this peak does not start at that of the parent process.
double peakMegabytes()
{
    QFile status("/proc/self/status");
    status.open(QIODevice::ReadOnly);
    return QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1024;
}

/// Ranking a large run goes on for longer, in the background.
void openUntilListed(WindowDriver& driver, const QString& path)
{
    driver.window().openFiles({path});
    waitUntil([&] {
        return driver.comparison().explorer().list() && driver.find<QTreeView>("functions").model()->rowCount() > 0;
    });
}

/// From before the window is made until it has its findings, its chart and its list of inputs.
void timeOpening(const QString& path)
{
    const Stopwatch clock;
    const Seconds userBefore = userTime();
    WindowDriver driver;
    openUntilListed(driver, path);
    fmt::print("{:>12} {:8.2f} {:12.2f} {:12.0f}\n", driver.run().cells.size(), clock.elapsed().count(),
               (userTime() - userBefore).count(), peakMegabytes());
}

/// Prints how long `work` takes, and the longest gap in a heartbeat that runs meanwhile.
void timePhase(const char* name, const std::function<void()>& work)
{
    const Stopwatch whole;
    const Seconds userBefore = userTime();
    Stopwatch sinceBeat;
    Seconds cpuAtBeat = threadCpuTime();
    Seconds longestWall{0};
    Seconds longestCpu{0};
    QTimer heartbeat;
    QObject::connect(&heartbeat, &QTimer::timeout, [&] {
        longestWall = std::max(longestWall, std::exchange(sinceBeat, {}).elapsed());
        const Seconds cpu = threadCpuTime();
        longestCpu = std::max(longestCpu, cpu - std::exchange(cpuAtBeat, cpu));
    });
    heartbeat.start(1);
    work();
    fmt::print("{:44} {:8.2f} {:12.2f} {:12.0f} {:12.0f}\n", name, whole.elapsed().count(),
               (userTime() - userBefore).count(), 1e3 * longestWall.count(), 1e3 * longestCpu.count());
    std::fflush(stdout);
}

/// The example's cells without options, over and over.
void saveLargeRun(const QString& path, std::size_t cells)
{
    const Run example = loadRun(examplePath("cpu-vs-gpu.ulprun").toStdString());
    Run large = Run::of({.devices = example.plan.devices});
    while (large.cells.size() < cells) {
        const ProbeId id(large.plan.probes.size());
        const ProbeId original(id.value % example.plan.probes.size());
        large.plan.probes.emplace_back(example.plan[original]).name += std::to_string(id.value);
        large.plan.probes.back().suite.clear();
        for (const Device& device : large.plan.devices) {
            Cell cell = *example.find({original, Width(1), device.id, {}});
            cell.key.probe = id;
            cell.figures->verdict = id.value % 7 == 0 ? Verdict::Violates : cell.figures->verdict;
            large.put(std::move(cell));
        }
    }
    saveRun(large, path.toStdString());
}

} // namespace

int main(int argc, char** argv)
{
    const TemporaryHome home;
    home.keepOnlyDrivers({"pocl.icd"});
    qputenv("XDG_CACHE_HOME", home.path("cache").toUtf8());
    qunsetenv("POCL_CACHE_DIR");
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    QFontMetrics(QApplication::font()).horizontalAdvance("✓"); // With an empty cache folder, fonts are scanned first.
    if (argc > 1) {
        timeOpening(argv[1]);
        return 0;
    }
    saveLargeRun(home.path("large.ulprun"), 10'000);

    fmt::print("{:44} {:>8} {:>12} {:>12} {:>12}\n", "", "time, s", "user CPU, s", "stall, ms", "its CPU, ms");
    ui::settings().clear();
    std::optional<WindowDriver> window;
    timePhase("first start, and the whole quick check", [&] { window.emplace(); });
    WindowDriver& driver = *window;
    const auto step = [&](const char* name, const std::function<void()>& action) {
        timePhase(name, [&] {
            action();
            driver.settle();
        });
    };
    step("show the comparison", [&] { driver.click("compareFunctions"); });
    step("next function", [&] { driver.press("functions", Qt::Key_Down); });
    step("next set of flags", [&] { driver.press("functions", Qt::Key_Right); });
    step("next input, explained", [&] { driver.click("Next input"); });
    step("zoom, measuring again", [&] { driver.turnWheel({0.6, 0.5}, 1); });
    step("list the inputs at a point", [&] { driver.clickChart({0.5, 0.5}); });
    step("distance between A and B", [&] { driver.click("A − B"); });
    step("histogram", [&] { driver.pickFromMenu("chartOptions", "Histogram"); });
    step("all devices and flags", [&] { driver.click("showMatrix"); });
    step("open the recorded GPU", [&] { driver.window().openFiles({examplePath("cpu-vs-gpu.ulprun")}); });
    step("  another function", [&] { driver.chooseFunction("exp"); });
    step("  scroll to the last input", [&] { driver.find<QTableView>("inputs").scrollToBottom(); });
    step("  copy the chart", [&] { driver.pickFromMenu("export", "Copy the chart"); });
    timePhase("open 10,000 cells", [&] { openUntilListed(driver, home.path("large.ulprun")); });
    step("  rank them all", [] {});
    step("  search", [&] { driver.find<QLineEdit>("functionSearch").setText("e"); });
    step("  all devices and flags", [&] { driver.click("showMatrix"); });

    fmt::print("\n{:>12} {:>8} {:>12} {:>12}\n", "cells opened", "time, s", "user CPU, s", "memory, MB");
    for (const std::size_t cells : {1'000, 10'000, 100'000}) {
        saveLargeRun(home.path("scale.ulprun"), cells);
        std::fflush(stdout);
        QProcess::execute(QCoreApplication::applicationFilePath(), {home.path("scale.ulprun")});
    }
}
