#include "ui/support/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>

namespace ulpscope::ui {

QColor blend(const QColor& ground, const QColor& colour, double share)
{
    const auto mix = [&](int from, int to) { return qRound(from + share * (to - from)); };
    return {mix(ground.red(), colour.red()), mix(ground.green(), colour.green()), mix(ground.blue(), colour.blue())};
}

QFont bold(QFont font)
{
    font.setBold(true);
    return font;
}

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* noteLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    QPalette palette = label->palette();
    palette.setColor(QPalette::WindowText, blend(palette.window().color(), palette.windowText().color(), 0.7));
    label->setPalette(palette);
    return label;
}

QLineEdit* searchField(const QString& name, const QString& placeholder)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    field->setAccessibleName(placeholder);
    field->setClearButtonEnabled(true);
    return field;
}

QBoxLayout* sideBySide(std::initializer_list<QWidget*> widgets)
{
    auto* layout = new QHBoxLayout;
    layout->setContentsMargins({});
    layout->setSpacing(6);
    for (QWidget* widget : widgets) {
        if (widget) {
            layout->addWidget(widget);
        } else {
            layout->addStretch(1);
        }
    }
    return layout;
}

QBoxLayout* stack(QWidget& pane, QBoxLayout* controls, QWidget* content)
{
    auto* layout = new QVBoxLayout(&pane);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(controls);
    layout->addWidget(content, 1);
    return layout;
}

} // namespace ulpscope::ui
