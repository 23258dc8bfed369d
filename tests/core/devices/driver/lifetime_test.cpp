#include "core/basics/os/channels.h"
#include "core/basics/os/process.h"
#include "tests/support/drivers.h"
#include "tests/support/registry.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>
#include <fstream>
#include <iterator>

using namespace ulpscope;
using namespace ulpscope::testing;

namespace {

constexpr int patience = 60000;

/// A zombie has ended: it only waits for its parent to ask how.
bool isAlive(int process)
{
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status);
    return !status.empty() && status.find(") Z ") == std::string::npos;
}

std::vector<int> numbersIn(const std::string& file)
{
    std::ifstream text(file);
    return {std::istream_iterator<int>(text), {}};
}

} // namespace

class LifetimeTest : public QObject {
    Q_OBJECT

private slots:
    void aKillLeavesNothingBehind_data()
    {
        QTest::addColumn<int>("toProgram");
        QTest::addColumn<int>("toWorker");
        QTest::newRow("the program") << SIGKILL << 0;
        QTest::newRow("the worker") << 0 << SIGKILL;
        QTest::newRow("the worker, with no program to clean up") << SIGSTOP << SIGKILL;
        QTest::newRow("both") << SIGKILL << SIGKILL;
    }

    void aKillLeavesNothingBehind()
    {
        QFETCH(int, toProgram);
        QFETCH(int, toWorker);
        const QTemporaryDir folder;
        const std::string list = folder.filePath("processes").toStdString();
        const Environment planted({{"OCL_ICD_VENDORS", folder.path().toStdString()},
                                   {"OCL_ICD_FILENAMES", ULPSCOPE_FORKING_DRIVER},
                                   {"PROCESS_LIST", list}});
        QProcess program;
        program.start(QString(ULPSCOPE_PROGRAM_DIR) + "/ulpscope-cli", {"devices"});
        QTRY_COMPARE_WITH_TIMEOUT(numbersIn(list).size(), 3U, patience);
        const std::vector<int> processes = numbersIn(list);
        QVERIFY(std::ranges::all_of(processes, isAlive));

        const auto programId = static_cast<pid_t>(program.processId());
        QVERIFY(programId > 0);
        kill(programId, toProgram);
        kill(processes.front(), toWorker);
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::none_of(processes, isAlive), patience);
        if (toProgram == SIGSTOP) {
            kill(programId, SIGCONT);
        }
        QTRY_COMPARE_WITH_TIMEOUT(program.state(), QProcess::NotRunning, patience);
        QCOMPARE(program.readAllStandardOutput().contains("crashed (Killed)"), toProgram != SIGKILL);
    }

    void aWorkerEndsIfItsParentDiedAsItStarted()
    {
        const platform::Descriptor socket = platform::socketPair().second;
        const platform::Descriptor memory = platform::memoryFile("values");
        const int worker = platform::startChild(
            {.program = platform::thisProgram().replace_filename("ulpscope-worker"),
             .arguments = {"libpocl.so.2", std::to_string(socket.number()), std::to_string(memory.number())},
             .handedOver = {socket.number(), memory.number()},
             .output = memory.number()});
        QTRY_VERIFY_WITH_TIMEOUT(!isAlive(worker), patience);
        QCOMPARE(platform::endingInWords(platform::killChild(worker)), "crashed (Killed)");
    }
};

REGISTER_TEST(LifetimeTest)
#include "lifetime_test.moc"
