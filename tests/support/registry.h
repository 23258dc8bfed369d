#pragma once

#include <QTest>
#include <functional>
#include <memory>

namespace ulpscope::testing {

bool registerTest(const char* file, std::function<std::unique_ptr<QObject>()> make);

/// Runs the test of the file that the first argument names, as in core/math/spec/judge. QTest gets the other arguments.
int runTest(int argc, char** argv);

} // namespace ulpscope::testing

#define REGISTER_TEST(Test)                                                                                            \
    const bool isRegistered##Test = ulpscope::testing::registerTest(                                                   \
        __FILE__, [] { return std::make_unique<Test>(); }); // NOLINT(bugprone-macro-parentheses)
