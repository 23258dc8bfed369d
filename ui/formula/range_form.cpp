#include "ui/formula/range_form.h"

#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace ulpscope::ui {
namespace {

enum GridColumn : std::uint8_t { NameColumn, KindColumn, LowColumn, WordColumn, HighColumn, SpareColumn };
enum Kind : std::uint8_t { Between, Fixed, EveryValue };

} // namespace

RangeForm::RangeForm()
{
    setWidgetResizable(true);
    setAccessibleName(tr("Ranges of the inputs"));
}

void RangeForm::setInputs(const std::vector<Port>& inputs, const OwnFormula& own,
                          const std::map<std::string, std::string>& ranges)
{
    constexpr qsizetype longestName = 24;
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setVerticalSpacing(4);
    int row = 0;
    for (const Port& input : inputs) {
        grid->addWidget(plainLabel(qt(nameOf(input.type)) + " " + shortened(qt(input.name), longestName)), row,
                        NameColumn);
        if (own.isFromFile(input)) {
            grid->addWidget(noteLabel(tr("from the file's column “%1”").arg(qt(own.file->columns.at(input.name)))), row,
                            KindColumn, 1, -1);
        } else {
            addControls(*grid, row, input.name, qt(ranges.at(input.name)));
        }
        ++row;
    }
    if (inputs.empty()) {
        grid->addWidget(noteLabel(tr("Each input of the formula gets its range here.")), row++, NameColumn, 1, -1);
    }
    grid->setRowStretch(row, 1);
    grid->setColumnStretch(SpareColumn, 1);
    setWidget(page);
}

void RangeForm::addControls(QGridLayout& grid, int row, const std::string& input, const QString& range)
{
    const bool isEveryValue = range == qt(OwnFormula::everyValue);
    auto* kind = new QComboBox;
    kind->addItems({tr("from"), tr("fixed at"), tr("every value")});
    kind->setCurrentIndex(isEveryValue ? EveryValue : range.contains(':') ? Between : Fixed);
    auto* low = new QLineEdit(isEveryValue ? "0" : range.section(':', 0, 0));
    QLabel* word = plainLabel(tr("to"));
    auto* high = new QLineEdit(range.contains(':') ? range.section(':', 1) : "8");
    for (const auto& [widget, part, column] : {std::tuple<QWidget*, const char*, int>{kind, "kind", KindColumn},
                                               {low, "low end", LowColumn},
                                               {word, "", WordColumn},
                                               {high, "high end", HighColumn}}) {
        widget->setObjectName(QString("%1 of %2").arg(part, qt(input)));
        widget->setAccessibleName(widget->objectName());
        grid.addWidget(widget, row, column);
    }
    const auto showParts = [=] {
        low->setVisible(kind->currentIndex() != EveryValue);
        word->setVisible(kind->currentIndex() == Between);
        high->setVisible(kind->currentIndex() == Between);
    };
    const auto report = [=, this] {
        showParts();
        const std::array ranges{low->text().trimmed() + ":" + high->text().trimmed(), low->text().trimmed(),
                                qt(OwnFormula::everyValue)};
        Q_EMIT rangeChanged(input, ranges[kind->currentIndex()].toStdString());
    };
    connect(kind, &QComboBox::currentIndexChanged, this, report);
    for (QLineEdit* end : {low, high}) {
        end->setFixedWidth(110);
        connect(end, &QLineEdit::textChanged, this, report);
    }
    showParts();
}

} // namespace ulpscope::ui
