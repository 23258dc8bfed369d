#pragma once

#include "ui/widgets/document.h"

namespace ulpscope::ui {

/// The window and paper take Qt's subset of HTML.
enum class Medium : std::uint8_t { Window, Paper, Browser };

struct HtmlSetting {
    Medium medium = Medium::Browser;
    QColor ground = Qt::white;
    QColor ink = Qt::black;
    /// Gathers the actions: a link to #N stands for the Nth. Without it, links are left out.
    std::vector<Document::Action>* links = nullptr;
    std::function<QString(const Document::Figure&)> figureHtml;
};

QString htmlOf(const Document& document, const HtmlSetting& setting);

/// The style element with which Qt is to read that, for text of this many pixels.
QString richTextStyle(const HtmlSetting& setting, int textSize);

/// The same table without the columns that have neither a heading nor, once links are left out, any text.
Document::Grid withoutLinks(Document::Grid grid);

} // namespace ulpscope::ui
