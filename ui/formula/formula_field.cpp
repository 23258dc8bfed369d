#include "ui/formula/formula_field.h"

#include "core/basics/base/text.h"
#include "core/math/formula/parser.h"
#include "core/math/formula/printer.h"
#include "ui/formula/code_edit.h"
#include "ui/widgets/look.h"
#include "ui/widgets/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace ulpscope::ui {
namespace {

QString summaryOf(const Formula& formula)
{
    constexpr qsizetype longest = 300;
    std::vector<std::string> names;
    std::ranges::transform(formula.inputs, std::back_inserter(names), &Port::name);
    const QString summary = names.empty() ? FormulaField::tr("There is no input yet. Any free name, such as x, is one.")
                                          : FormulaField::tr("From %1 to a result of type %2.")
                                                .arg(qt(listInWords(names)), qt(nameOf(formula.outputs.front().type)));
    return shortened(formula.hasCudaSpelling
                         ? summary +
                               FormulaField::tr(" OpenCL runs it as %1").arg(qt(formulaText(formula)).simplified())
                         : summary,
                     longest);
}

} // namespace

FormulaField::FormulaField(const Session& session, const QString& name, int lines)
    : m_edit(new CodeEdit), m_type(new QComboBox), m_remark(noteLabel()), m_mend(new QPushButton)
{
    m_edit->setObjectName(name + "Text");
    m_edit->setAccessibleName(tr("Formula"));
    m_edit->setPlaceholderText(tr("An OpenCL C expression such as exp(x) - 1.0f, or lines pasted from a kernel"));
    m_edit->setFixedHeight(lines * m_edit->fontMetrics().lineSpacing() + 14);
    setFocusProxy(m_edit);
    m_type->setObjectName(name + "Type");
    m_type->setAccessibleName(tr("Type of the inputs"));
    m_type->setToolTip(tr("The type of the inputs. To give one another type, declare it, as in: int n;"));
    for (const ScalarType type : floatingTypes) {
        m_type->addItem(qt(nameOf(type)));
    }
    m_remark->setObjectName(name + "Remark");
    m_remark->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_remark->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_mend->setObjectName(name + "Mend");
    m_mend->setAccessibleName(tr("Take the suggestion"));
    m_mend->setToolTip(tr("Alt+Enter"));

    QBoxLayout* below = sideBySide({m_mend, m_remark, m_type});
    below->setStretchFactor(m_remark, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(m_edit);
    layout->addLayout(below);

    connect(m_edit, &CodeEdit::textChanged, this, [this] {
        if (!m_isTypeChosen) {
            const QSignalBlocker quiet(m_type);
            m_type->setCurrentText(qt(nameOf(impliedType(text()))));
        }
        parse();
    });
    connect(m_edit, &CodeEdit::submitted, this, &FormulaField::submitted);
    connect(m_type, &QComboBox::currentIndexChanged, this, [this] {
        m_isTypeChosen = true;
        parse();
    });
    connect(m_mend, &QPushButton::clicked, this, [this] {
        QTextCursor(m_mistake).insertText(QString(m_replacement));
        m_edit->setFocus();
    });
    connect(&session, &Session::inventoryChanged, this, [this, &session] { m_edit->setOffersCuda(session.hasCuda()); });
    parse();
}

void FormulaField::setFormula(const std::string& text, ScalarType type)
{
    {
        const QSignalBlocker quiet(this);
        m_edit->setPlainText(qt(text));
        m_type->setCurrentText(qt(nameOf(type)));
        m_isTypeChosen = type != impliedType(text);
    }
    parse();
}

std::string FormulaField::text() const
{
    return m_edit->toPlainText().toStdString();
}

ScalarType FormulaField::type() const
{
    return floatingTypes[m_type->currentIndex()];
}

void FormulaField::parse()
{
    m_formula.reset();
    m_edit->setExtraSelections({});
    m_mend->hide();
    setAlarming(*m_remark, false);
    try {
        if (m_edit->toPlainText().trimmed().isEmpty()) {
            m_remark->setText(tr("Free names are the inputs. Ctrl+Space lists the functions."));
        } else {
            m_remark->setText(summaryOf(m_formula.emplace(parseFormula(text(), type()))));
        }
    } catch (const FormulaError& error) {
        markMistake(error);
    }
    Q_EMIT changed();
}

void FormulaField::markMistake(const FormulaError& error)
{
    constexpr qsizetype longestProblem = 300;
    constexpr qsizetype longestReplacement = 30;
    const std::string bytes = text();
    const auto positionOf = [&](std::size_t byte) {
        return static_cast<int>(qt(std::string_view(bytes).substr(0, byte)).size());
    };
    m_mistake = QTextCursor(m_edit->document());
    m_mistake.setPosition(positionOf(error.span().begin));
    m_mistake.setPosition(positionOf(error.span().end), QTextCursor::KeepAnchor);

    QTextEdit::ExtraSelection mark{m_mistake, {}};
    if (!mark.cursor.hasSelection()) {
        // Something is missing here, so the character beside the gap bears the mark.
        mark.cursor.movePosition(mark.cursor.atBlockEnd() ? QTextCursor::PreviousCharacter : QTextCursor::NextCharacter,
                                 QTextCursor::KeepAnchor);
    }
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    mark.format.setUnderlineColor(colours::vermilion);
    mark.format.setBackground(blend(palette().base().color(), colours::vermilion, 0.25));
    m_edit->setExtraSelections({mark});

    const QString problem = shortened(qt(error.problem()), longestProblem);
    m_remark->setText(m_edit->blockCount() > 1 ? tr("Line %1: %2").arg(m_mistake.blockNumber() + 1).arg(problem)
                                               : problem.left(1).toUpper() + problem.mid(1));
    setAlarming(*m_remark, true);
    m_replacement = qt(error.replacement());
    m_mend->setText(tr("Use “%1”").arg(withoutMnemonic(shortened(m_replacement, longestReplacement))));
    m_mend->setShortcut(Qt::ALT | Qt::Key_Return); // A new text clears it.
    m_mend->setVisible(!m_replacement.isEmpty());
}

} // namespace ulpscope::ui
