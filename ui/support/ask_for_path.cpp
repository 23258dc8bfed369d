#include "ui/support/ask_for_path.h"

#include <QFileDialog>

namespace ulpscope::ui {

void askForPath(QWidget& parent, const QString& title, const QStringList& filters,
                const std::optional<QString>& nameToSave, const std::function<void(const QString&)>& use)
{
    auto* dialog = new QFileDialog(&parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    dialog->setAcceptMode(nameToSave ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
    dialog->setFileMode(nameToSave ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
    if (nameToSave) {
        const auto suit = [dialog](const QString& filter) {
            dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
        };
        QObject::connect(dialog, &QFileDialog::filterSelected, dialog, suit);
        suit(filters.front());
        dialog->selectFile(*nameToSave);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent, use);
    dialog->open();
}

} // namespace ulpscope::ui
