#pragma once

#include <QCommandLineParser>

namespace ulpscope {

QList<QCommandLineOption> exportOptions();
std::string exportUsage();

/// Does what `ulpscope export` was asked to. Needs a QApplication. Throws InputError or NoSuchDevice.
void exportChart(const QCommandLineParser& arguments);

} // namespace ulpscope
