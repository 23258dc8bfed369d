#pragma once

#include "core/results/document/document.h"

#include <QTextBrowser>
#include <functional>

namespace ulpscope::ui {

/// Shows a document. It copies lines itself, and leaves other links to `followLink`.
class DocumentView : public QTextBrowser {
public:
    DocumentView(const QString& name, const QString& purpose);

    void display(Document document);

    std::function<void(const Link&)> followLink;
    std::function<QString(const Document::Figure&)> figureHtml;

protected:
    void changeEvent(QEvent* event) override;

private:
    Document m_document;
    std::vector<Link> m_links;
};

/// Opens a dialog with a Close button, and returns its view.
DocumentView& showDocument(QWidget& parent, const QString& title, Document document);

} // namespace ulpscope::ui
