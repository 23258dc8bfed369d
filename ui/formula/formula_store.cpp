#include "ui/formula/formula_store.h"

#include "ui/state/places.h"
#include "ui/widgets/text.h"

#include <QSettings>

namespace ulpscope::ui {
namespace {

/// A format that old releases would misread gets another number, and this one must still be read.
constexpr const char* formulasKey = "formulas-1";

using Assignments = std::map<std::string, std::string>;

Assignments assignmentsIn(const QVariant& list)
{
    Assignments assignments;
    for (const QString& entry : list.toStringList()) {
        assignments[entry.section('=', 0, 0).toStdString()] = entry.section('=', 1).toStdString();
    }
    return assignments;
}

/// Qt would write an empty list in a form of its own.
void storeList(QSettings& store, const char* key, const QStringList& list)
{
    if (!list.isEmpty()) {
        store.setValue(key, list);
    }
}

void storeAssignments(QSettings& store, const char* key, const Assignments& assignments)
{
    QStringList list;
    for (const auto& [name, value] : assignments) {
        list << qt(name) + "=" + qt(value);
    }
    storeList(store, key, list);
}

} // namespace

std::vector<OwnFormula> storedFormulas()
{
    QSettings store = settings();
    const auto textOf = [&](const char* key) { return store.value(key).toStringList().join(", ").toStdString(); };
    std::vector<OwnFormula> formulas;
    const int count = store.beginReadArray(formulasKey);
    for (int index = 0; index < count; ++index) {
        store.setArrayIndex(index);
        if (!store.contains("text")) {
            continue;
        }
        const std::optional<ScalarType> type = fromName<ScalarType>(textOf("type"));
        OwnFormula& own =
            formulas.emplace_back(OwnFormula{textOf("text"), type && isFloating(*type) ? *type : ScalarType::Float,
                                             assignmentsIn(store.value("ranges"))});
        if (store.contains("file")) {
            own.file = {textOf("file"),
                        assignmentsIn(store.value("columns")),
                        {},
                        fromName<DecimalMark>(textOf("decimal-mark")).value_or(DecimalMark::Detect),
                        fromName<HeaderRow>(textOf("header")).value_or(HeaderRow::Detect)};
            std::ranges::transform(store.value("results").toStringList(), std::back_inserter(own.file->results),
                                   &QString::toStdString);
        }
    }
    return formulas;
}

void storeFormulas(std::vector<OwnFormula> formulas, const std::vector<OwnFormula>& earlier)
{
    for (OwnFormula& stored : storedFormulas()) {
        if (std::ranges::count(earlier, stored.text, &OwnFormula::text) +
                std::ranges::count(formulas, stored.text, &OwnFormula::text) ==
            0) {
            formulas.push_back(std::move(stored));
        }
    }
    QSettings store = settings();
    store.remove(formulasKey);
    store.beginWriteArray(formulasKey);
    for (int index = 0; const OwnFormula& own : formulas) {
        if (own.text.empty()) {
            continue;
        }
        store.setArrayIndex(index++);
        store.setValue("text", qt(own.text));
        store.setValue("type", qt(nameOf(own.type)));
        storeAssignments(store, "ranges", own.ranges);
        if (own.file) {
            QStringList results;
            std::ranges::transform(own.file->results, std::back_inserter(results), qt);
            store.setValue("file", qt(own.file->path.string()));
            store.setValue("decimal-mark", qt(nameOf(own.file->decimalMark)));
            store.setValue("header", qt(nameOf(own.file->header)));
            storeAssignments(store, "columns", own.file->columns);
            storeList(store, "results", results);
        }
    }
    store.endArray();
}

} // namespace ulpscope::ui
