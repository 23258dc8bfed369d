#include "ui/start/link_list.h"

#include "ui/widgets/look.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace ulpscope::ui {
namespace {

constexpr int detailRole = Qt::AccessibleDescriptionRole;
constexpr int pathRole = Qt::UserRole;
constexpr QMargins padding(10, 6, 10, 6);

class LinkDelegate : public QStyledItemDelegate {
public:
    explicit LinkDelegate(QListWidget& list) : QStyledItemDelegate(&list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const int height = heightOf(index.data().toString(), bold(option.font)) +
                           heightOf(index.data(detailRole).toString(), option.font);
        return QSize(0, height).grownBy(padding);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QPalette palette = m_list.palette();
        const QColor ground = palette.base().color();
        const QColor accent = isDark(ground) ? colours::sky : colours::blue;
        const bool isLink = !index.data(pathRole).toString().isEmpty();
        const bool hasFocus = option.state.testFlag(QStyle::State_HasFocus);
        painter->save();
        if (isLink && (hasFocus || option.state.testFlag(QStyle::State_MouseOver))) {
            painter->setPen(hasFocus ? QPen(accent) : QPen(Qt::NoPen));
            painter->setBrush(blend(ground, accent, 0.1));
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
        QRect room = option.rect - padding;
        painter->setFont(bold(option.font));
        painter->setPen(isLink ? accent : palette.text().color());
        painter->drawText(room, Qt::TextWordWrap, index.data().toString());
        room.setTop(room.top() + heightOf(index.data().toString(), bold(option.font)));
        painter->setFont(option.font);
        painter->setPen(blend(ground, palette.text().color(), 0.72));
        painter->drawText(room, Qt::TextWordWrap, index.data(detailRole).toString());
        painter->restore();
    }

private:
    int heightOf(const QString& text, const QFont& font) const
    {
        return QFontMetrics(font).boundingRect(m_list.viewport()->rect() - padding, Qt::TextWordWrap, text).height();
    }

    const QListWidget& m_list;
};

} // namespace

LinkList::LinkList(const QString& name, const QString& purpose)
{
    setObjectName(name);
    setAccessibleName(purpose);
    setItemDelegate(new LinkDelegate(*this));
    setSelectionMode(NoSelection);
    setResizeMode(Adjust);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListWidget::itemClicked, this, &LinkList::choose);
}

void LinkList::add(const QString& title, const QString& detail, const QString& path)
{
    auto* item = new QListWidgetItem(title, this);
    item->setData(detailRole, detail);
    item->setData(pathRole, path);
}

void LinkList::keyPressEvent(QKeyEvent* event)
{
    if (currentItem() && QList{Qt::Key_Return, Qt::Key_Enter, Qt::Key_Space}.contains(event->key())) {
        choose(currentItem());
    } else {
        QListWidget::keyPressEvent(event);
    }
}

void LinkList::choose(const QListWidgetItem* item)
{
    if (const QString path = item->data(pathRole).toString(); !path.isEmpty()) {
        Q_EMIT chosen(path);
    }
}

} // namespace ulpscope::ui
