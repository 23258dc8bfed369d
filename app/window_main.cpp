#include "app/export_command.h"
#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/driver/discovery.h"
#include "ui/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

#include <clocale>
#include <iostream>

namespace {

using namespace ulpscope;

enum ExitStatus : std::uint8_t { Done = 0, BadInput = 2, DeviceTrouble = 3 };

constexpr const char* usage = R"(Shows where a CPU and a GPU disagree about floating point, and by how much.

Usage: ulpscope [RUN...]
       ulpscope diff OLD NEW
       ulpscope export RUN... --out FILE [OPTION...]

Opens the window, on a saved run if one is named. Several runs stand side by side.
`diff` opens it on what changed from one run to the other.

  -h, --help     Print this help. `ulpscope export --help` describes exporting.
  -v, --version  Print the version.
)";

constexpr const char* diffUsage = R"(Opens the window on what changed from one saved run to another.

Usage: ulpscope diff OLD NEW

  OLD  The earlier run.
  NEW  The later one.
)";

bool hasDisplay()
{
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               std::not_fn(qEnvironmentVariableIsEmpty));
}

int start(int argc, char** argv)
{
    QStringList arguments;
    std::ranges::transform(std::span(argv, argc), std::back_inserter(arguments),
                           [](const char* argument) { return QString::fromUtf8(argument); });
    const bool exports = arguments.value(1) == "export";
    const bool compares = arguments.value(1) == "diff";
    QCommandLineParser parser;
    parser.addOptions({{{"h", "help"}, ""}, {{"v", "version"}, ""}});
    if (exports) {
        parser.addOptions(exportOptions());
    }
    if (exports || compares) {
        arguments.removeAt(1);
    }
    if (!parser.parse(arguments)) {
        throw InputError(parser.errorText().toStdString() + " Run with --help for a list.");
    }
    if (parser.isSet("help") || parser.isSet("version")) {
        std::cout << (!parser.isSet("help") ? "ulpscope " + std::string(programVersion()) + "\n"
                      : exports             ? exportUsage()
                      : compares            ? diffUsage
                                            : usage);
        return Done;
    }
    const QStringList runs = parser.positionalArguments();
    if (compares && runs.size() != 2) {
        throw InputError("Name the old run and the new one. Run with --help for the usage.");
    }
    if (exports) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    } else if (!hasDisplay()) {
        throw InputError("There is no display to open the window on. `ulpscope-cli` and `ulpscope export` need none.");
    }

    int programNameOnly = 1;
    const QApplication application(programNameOnly, argv);
    // Qt has just set the user's locale, in which MPFR would write decimal commas.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setApplicationDisplayName("ulpscope");
    if (exports) {
        exportChart(parser);
        return Done;
    }
    ui::MainWindow window(runs);
    window.keepState();
    if (compares) {
        window.showChangesOnceOpen();
    }
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return start(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "ulpscope: " << error.what() << '\n';
        return dynamic_cast<const NoSuchDevice*>(&error) ? DeviceTrouble : BadInput;
    }
}
