#pragma once

#include "ui/state/session.h"

#include <QSplitter>

class QComboBox;

namespace ulpscope::ui {

class CodeEdit;
class DocumentView;

/// What a run found out about images, device beside device, and the kernels that it used.
class ImagePage : public QSplitter {
    Q_OBJECT

public:
    explicit ImagePage(const Session& session);

    static bool hasImages(const Plan& plan);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listKernels();
    void showTables();
    void showKernel();

    const Session& m_session;
    DocumentView* m_tables;
    QComboBox* m_kernel;
    CodeEdit* m_code;
    std::vector<std::pair<const ImageAccess*, Api>> m_kernels;
};

} // namespace ulpscope::ui
