#include "ui/window/opening.h"

#include "core/basics/base/error.h"
#include "core/results/store/run_file.h"
#include "ui/widgets/places.h"
#include "ui/widgets/text.h"

#include <QFileInfo>
#include <QTextStream>
#include <fmt/core.h>

namespace ulpscope::ui {
namespace {

QString nameOfFile(const std::string& path)
{
    return QFileInfo(qt(path)).completeBaseName();
}

std::string codeIn(const QString& path)
{
    constexpr qint64 largest = 1 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly | QIODevice::Text)) {
        throw InputError(fmt::format("Cannot read {}: {}.", path.toStdString(), file.errorString().toStdString()));
    }
    if (file.size() > largest) {
        throw InputError(
            fmt::format("{} is larger than 1 MB, which is the most that the editor opens.", path.toStdString()));
    }
    return QTextStream(&file).readAll().remove('\r').toStdString();
}

} // namespace

std::vector<SavedWork> workOfFiles(const QStringList& paths)
{
    static const QStringList codeEndings{"cl", "cu", "cuh", "c", "h", "cpp", "hpp"};
    std::vector<SavedWork> works;
    std::vector<std::string> runs;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        if (!file.isFile()) {
            throw InputError(fmt::format("{} is not a file.", path.toStdString()));
        }
        if (file.suffix().startsWith("ulprun") || isRunFile(path.toStdString())) {
            runs.push_back(path.toStdString());
            continue;
        }
        SavedWork& work = works.emplace_back(workOfCode());
        work.title = file.fileName();
        if (codeEndings.contains(file.suffix().toLower())) {
            work.request.entry.formula = codeIn(path);
        } else {
            work.request.file = FileChoices{file.absoluteFilePath().toStdString()};
        }
    }
    if (!runs.empty()) {
        works.push_back(workOfRuns(runs));
    }
    return works;
}

SavedWork workOfRuns(const std::vector<std::string>& paths)
{
    QStringList names;
    std::ranges::transform(paths, std::back_inserter(names), nameOfFile);
    SavedWork work = SavedWork::create(names.join(" + "));
    for (const std::string& path : paths) {
        work.sources.push_back(std::filesystem::absolute(path));
        addRecentRun(qt(path));
    }
    return work;
}

SavedWork workOfChanges(const std::string& oldRun, const std::string& newRun)
{
    SavedWork work = workOfRuns({oldRun, newRun});
    work.title = nameOfFile(oldRun) + " → " + nameOfFile(newRun);
    work.comparesSources = true;
    return work;
}

SavedWork workOfCode()
{
    SavedWork work = SavedWork::create(QObject::tr("Untitled"));
    work.showsCode = true;
    return work;
}

} // namespace ulpscope::ui
