#pragma once

#include <set>
#include <string>

/// Recognises the parts of a pasted kernel that only say which work-item does what.
namespace ulpscope {

/// As `get_global_id(0)` does.
bool asksOpenClsPosition(std::string_view expression);
/// As `blockIdx.x * blockDim.x + threadIdx.x` does.
bool asksCudasPosition(std::string_view expression);

/// The names that stand between a formula's square brackets.
class Subscripts {
public:
    explicit Subscripts(std::string_view formula);

    /// Whether the condition only compares such names with bounds, as `i < n && j < rows` does.
    bool areBoundedBy(const std::string& condition) const;

private:
    std::set<std::string, std::less<>> m_names;
};

} // namespace ulpscope
