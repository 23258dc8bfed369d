#pragma once

#include <QPlainTextEdit>

class QCompleter;

namespace ulpscope::ui {

/// A box for OpenCL C, which highlights it and completes the names that a formula may use.
class CodeEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeEdit();

    /// CUDA's spellings always parse, but are offered only where there is CUDA.
    void setOffersCuda(bool offers);

Q_SIGNALS:
    /// By Ctrl+Enter.
    void submitted();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    /// Selects the part of a name that lies before the cursor.
    QTextCursor nameSoFar() const;
    void offerCompletions(qsizetype fewestLetters);
    void complete(const QString& name);

    QCompleter* m_completer;
};

} // namespace ulpscope::ui
