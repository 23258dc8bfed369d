#include "ui/window/help_dialog.h"

#include "core/results/summary/glossary.h"
#include "ui/widgets/document_view.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QMenuBar>

namespace ulpscope::ui {
namespace {

struct Section {
    std::string heading;
    std::vector<std::pair<std::string, std::string>> entries;
};

Section keysOf(const QMenuBar& menus)
{
    Section keys{
        "Keys",
        {{"Arrows", "In the matrix, chart another cell. In the chart, move the pointer; with Shift, further."},
         {"Ctrl+Arrows, Ctrl+Space", "In the matrix, move to another cell, and add it to the chart."},
         {"Enter", "In the matrix, chart the whole probe. In the chart, list the inputs at the pointer. In the "
                   "list of inputs, explain one."},
         {"Ctrl+I", "In the matrix, describe the cell's device."},
         {"S", "In the list of inputs, sort by the current column."},
         {"Plus, Minus", "In the chart, zoom in around the pointer, or out."},
         {"Page Up, Page Down", "In the chart, move to another panel."},
         {"Ctrl+Space", "In a formula, list the names that fit."},
         {"Alt+Enter", "In a formula, take the suggestion for a marked mistake."},
         {"Ctrl+Enter", "In a formula, measure, explain or repeat it."}}};
    for (const QAction* title : menus.actions()) {
        for (const QAction* action : title->menu()->actions()) {
            if (!action->shortcut().isEmpty() && action->isVisible()) {
                keys.entries.emplace_back(action->shortcut().toString(QKeySequence::NativeText).toStdString(),
                                          (title->iconText() + " ▸ " + action->iconText()).toStdString());
            }
        }
    }
    return keys;
}

std::vector<Section> sectionsOf(const QMenuBar& menus, bool mentionsCuda)
{
    Section words{"Terms"};
    Section options{"Build options"};
    for (const Term& term : glossary()) {
        if (!term.isOption()) {
            words.entries.emplace_back(term.name, term.meaning);
        } else if (mentionsCuda || !term.name.starts_with("--")) {
            options.entries.emplace_back(term.name, term.meaning);
        }
    }
    return {words, options, keysOf(menus)};
}

Document documentOf(const std::vector<Section>& sections, const QString& wanted)
{
    Document page;
    bool hasMatch = false;
    for (const Section& section : sections) {
        bool hasHeading = false;
        for (const auto& [name, meaning] : section.entries) {
            if (!(qt(section.heading) + " " + qt(name) + " " + qt(meaning)).contains(wanted, Qt::CaseInsensitive)) {
                continue;
            }
            if (!std::exchange(hasHeading, true)) {
                page.banner(Document::Tone::Neutral, {{section.heading, Document::Face::Bold}});
            }
            page.paragraph({{name + ":", Document::Face::Bold}, {meaning}});
            hasMatch = true;
        }
    }
    if (!hasMatch) {
        page.note("No term, option or key matches.");
    }
    return page;
}

} // namespace

HelpDialog::HelpDialog(const QMenuBar& menus, bool mentionsCuda, QWidget* parent) : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Terms and keys"));
    resize(720, 600);
    QLineEdit* search = searchField("helpSearch", tr("Find a term, a build option or a key"));
    auto* view = new DocumentView("helpDocument");
    view->setAccessibleName(windowTitle());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(search);
    layout->addWidget(view);
    layout->addWidget(buttons);

    const auto list = [view, sections = sectionsOf(menus, mentionsCuda)](const QString& wanted) {
        view->display(documentOf(sections, wanted.trimmed()));
    };
    connect(search, &QLineEdit::textChanged, this, list);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    list({});
}

} // namespace ulpscope::ui
