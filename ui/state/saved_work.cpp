#include "ui/state/saved_work.h"

#include "core/basics/base/error.h"
#include "core/basics/base/text.h"
#include "ui/widgets/places.h"
#include "ui/widgets/text.h"

#include <QLockFile>
#include <QUuid>

namespace ulpscope::ui {
namespace {

constexpr const char* ownSetsKey = "options/own-sets";
constexpr std::array sideKeys{"a", "b"};

QString stateFileOf(const QString& id)
{
    return workFolder().filePath(id + ".ini");
}

std::vector<SavedWork> everyWork()
{
    std::vector<SavedWork> works;
    for (const QFileInfo& file : workFolder().entryInfoList({"*.ini"}, QDir::Files, QDir::Time)) {
        works.push_back(SavedWork::load(file.completeBaseName()));
    }
    return works;
}

/// A file that was edited by hand must not keep the window from opening.
std::optional<OptionSet> optionsIn(const QString& text)
{
    try {
        return OptionSet::parse(text.toStdString());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void adoptEarlierRuns()
{
    const QDir folder = QFileInfo(workFolder().path()).dir();
    for (const QFileInfo& file :
         folder.entryInfoList({"*.ulprun", "*.ulprun~"}, QDir::Files, QDir::Time | QDir::Reversed)) {
        const SavedWork work = SavedWork::create(QObject::tr("Run of %1").arg(localTime(file.lastModified())));
        work.save();
        QFile::rename(file.filePath() + "-journal", work.runPath() + "-journal");
        QFile::rename(file.filePath(), work.runPath());
    }
}

/// The keys stay as they are, for an earlier release that may still be used.
void adoptEarlierFormulas()
{
    constexpr const char* doneKey = "work/adopted-formulas";
    QSettings store = settings();
    const int count = store.value(doneKey).toBool() ? 0 : store.value("formulas-1/size").toInt();
    for (int number = 1; number <= count; ++number) {
        store.beginGroup(QString("formulas-1/%1").arg(number));
        const FunctionRequest request = FunctionRequest::from(store);
        store.endGroup();
        if (!request.entry.formula.empty()) {
            SavedWork work = SavedWork::create(qt(request.entry.formula).simplified());
            work.showsCode = true;
            work.request = request;
            work.save();
        }
    }
    store.setValue(doneKey, true);
}

} // namespace

SavedWork SavedWork::create(const QString& title)
{
    return {QUuid::createUuid().toString(QUuid::Id128), title};
}

SavedWork SavedWork::load(const QString& id)
{
    QSettings store(stateFileOf(id), QSettings::IniFormat);
    SavedWork work{id, store.value("title").toString(), store.value("summary").toString()};
    for (const QVariant& source : store.value("sources").toList()) {
        work.sources.push_back(source.toByteArray().toStdString());
    }
    work.comparesSources = store.value("compares-sources").toBool();
    for (std::size_t side = 0; side < work.sides.size(); ++side) {
        const QString key = sideKeys[side];
        work.sides[side] = {DeviceId(store.value(key + "/device").toString().toStdString()),
                            optionsIn(store.value(key + "/flags").toString()).value_or(OptionSet()),
                            store.value(key + "/port").toBool()};
    }
    if (store.contains("function/probe")) {
        work.function = {ProbeId(store.value("function/probe").toUInt()),
                         Width(store.value("function/width", 1).toUInt())};
    }
    for (const QString& entry : store.value("efforts").toStringList()) {
        work.efforts[ProbeId(entry.section('=', 0, 0).toUInt())] =
            fromName<Effort>(entry.section('=', 1).toStdString()).value_or(Effort::Sample);
    }
    work.answer =
        store.value("answer").toString().isEmpty() ? std::nullopt : std::optional(store.value("answer").toUInt());
    work.showsCode = store.value("shows-code").toBool();
    work.isDeleted = store.value("deleted").toBool();
    work.changed = QFileInfo(stateFileOf(id)).lastModified();
    work.showsKernel = store.value("shows-kernel").toBool();
    work.isExample = store.value("example").toBool();
    work.runsKernels = store.value("runs-kernels").toBool();
    if (store.contains("launch/index")) {
        work.launch = {store.value("launch/answer").toULongLong(), store.value("launch/index").toULongLong()};
    }
    store.beginGroup("kernel");
    work.draftsAnswer = store.contains("answer") ? std::optional(store.value("answer").toULongLong()) : std::nullopt;
    work.draft = KernelDraft::from(store);
    store.endGroup();
    store.beginGroup("code");
    work.request = FunctionRequest::from(store);
    return work;
}

void SavedWork::save() const
{
    QSettings store(stateFileOf(id), QSettings::IniFormat);
    store.setValue("title", title);
    store.setValue("summary", summary);
    QVariantList files; // As bytes, since a file's name need not be UTF-8.
    std::ranges::transform(sources, std::back_inserter(files), QByteArray::fromStdString);
    store.setValue("sources", files);
    store.setValue("compares-sources", comparesSources);
    for (std::size_t side = 0; side < sides.size(); ++side) {
        store.setValue(sideKeys[side] + QString("/device"), qt(sides[side].device.value));
        store.setValue(sideKeys[side] + QString("/flags"), qt(sides[side].options.text()));
        store.setValue(sideKeys[side] + QString("/port"), sides[side].isOfPort);
    }
    store.remove("function");
    if (function) {
        store.setValue("function/probe", static_cast<uint>(function->probe.value));
        store.setValue("function/width", function->width.value);
    }
    QStringList harder;
    for (const auto& [probe, effort] : efforts) {
        harder << QString("%1=%2").arg(probe.value).arg(qt(nameOf(effort)));
    }
    store.setValue("efforts", harder);
    store.setValue("answer", answer ? QString::number(*answer) : QString());
    store.setValue("shows-code", showsCode);
    store.setValue("deleted", isDeleted);
    store.setValue("shows-kernel", showsKernel);
    store.setValue("example", isExample);
    store.setValue("runs-kernels", runsKernels);
    store.remove("launch");
    store.remove("kernel");
    if (launch) {
        store.setValue("launch/answer", static_cast<qulonglong>(launch->answer));
        store.setValue("launch/index", static_cast<qulonglong>(launch->index));
    }
    if (draftsAnswer) {
        store.setValue("kernel/answer", static_cast<qulonglong>(*draftsAnswer));
    }
    if (draft.base || !draft.texts.empty()) {
        store.beginGroup("kernel");
        draft.storeIn(store);
        store.endGroup();
    }
    store.beginGroup("code");
    request.storeIn(store);
    store.sync();
    if (store.status() != QSettings::NoError) {
        throw InputError("Cannot write " + store.fileName().toStdString() + ".");
    }
}

void SavedWork::removeFiles() const
{
    for (const QString& file : workFolder().entryList({id + ".*"}, QDir::Files)) {
        workFolder().remove(file);
    }
}

QString SavedWork::runPath() const
{
    return workFolder().filePath(id + ".ulprun");
}

QString SavedWork::lockPath() const
{
    return workFolder().filePath(id + ".open");
}

bool SavedWork::hasOwnRun() const
{
    return QFile::exists(runPath());
}

bool SavedWork::isOpen(std::chrono::milliseconds patience) const
{
    QLockFile lock(lockPath());
    lock.setStaleLockTime(0);
    return !lock.tryLock(patience) && lock.error() == QLockFile::LockFailedError;
}

bool SavedWork::isWorthKeeping() const
{
    return hasOwnRun() || (!draft.texts.empty() && !draft.followsFile) ||
           (!function && !answer && (!trimmed(request.entry.formula).empty() || request.file));
}

std::vector<SavedWork> savedWorks()
{
    std::vector<SavedWork> works = everyWork();
    std::erase_if(works, [](const SavedWork& work) { return work.isDeleted || !work.isWorthKeeping(); });
    return works;
}

void tidySavedWork()
{
    workFolder().mkpath(".");
    for (const SavedWork& work : everyWork()) {
        if (work.isDeleted) {
            work.removeFiles();
        }
    }
    adoptEarlierRuns();
    adoptEarlierFormulas();
}

std::vector<OptionSet> ownOptionSets()
{
    std::vector<OptionSet> sets;
    for (const QString& text : settings().value(ownSetsKey).toStringList()) {
        if (const std::optional<OptionSet> options = optionsIn(text)) {
            sets.push_back(*options);
        }
    }
    return sets;
}

void addOwnOptionSet(const OptionSet& options)
{
    QStringList texts = settings().value(ownSetsKey).toStringList() << qt(options.text());
    texts.removeDuplicates();
    settings().setValue(ownSetsKey, texts);
}

} // namespace ulpscope::ui
