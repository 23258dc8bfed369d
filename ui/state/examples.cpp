#include "ui/state/examples.h"

#include "ui/widgets/places.h"

namespace ulpscope::ui {

std::vector<std::pair<Example, QString>> installedExamples()
{
    const QFileInfoList files = exampleRuns();
    std::vector<std::pair<Example, QString>> installed;
    for (const Example& example : examples) {
        if (const auto file = std::ranges::find(files, QString(example.file), &QFileInfo::fileName);
            file != files.end()) {
            installed.emplace_back(example, file->filePath());
        }
    }
    return installed;
}

} // namespace ulpscope::ui
