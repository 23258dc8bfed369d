#include "tests/support/registry.h"

#include <clocale>
#include <map>

namespace ulpscope::testing {
namespace {

auto& registry()
{
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* file, std::function<std::unique_ptr<QObject>()> make)
{
    return registry().emplace(file, std::move(make)).second;
}

int runTest(int argc, char** argv)
{
    // Qt has set the user's locale, in which MPFR would write decimal commas.
    std::setlocale(LC_NUMERIC, "C");
    for (const auto& [file, make] : registry()) {
        if (argc > 1 && file.ends_with("/" + std::string(argv[1]) + "_test.cpp")) {
            return QTest::qExec(make().get(), argc - 1, argv + 1);
        }
    }
    std::fputs("Name a test's file without _test.cpp. `ctest -N` lists them.\n", stderr);
    return 2;
}

} // namespace ulpscope::testing
