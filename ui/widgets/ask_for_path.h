#pragma once

#include <QStringList>

#include <functional>
#include <optional>

class QWidget;

namespace ulpscope::ui {

/// Asks for a file to open; or with `nameToSave`, for one to write, whose ending follows the chosen filter.
/// A file that exists is replaced only if the user agrees. It returns at once.
void askForPath(QWidget& parent, const QString& title, const QStringList& filters,
                const std::optional<QString>& nameToSave, const std::function<void(const QString&)>& use);

QString runFileFilter();
/// Asks for one file to open, or for several.
void askForFilesToOpen(QWidget& parent, const QString& title, const QStringList& filters,
                       const std::function<void(const QStringList&)>& use);

} // namespace ulpscope::ui
