#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

namespace ulpscope::recorder {

/// What is known of a driver's objects. A new object replaces a dead one at the same address, which keeps the table
/// small without watching every release. Its lock is never held during a call of the driver.
template <typename Value>
class HandleTable {
public:
    void put(const void* handle, Value value)
    {
        const std::scoped_lock lock(m_mutex);
        m_values.insert_or_assign(handle, std::move(value));
    }

    void erase(const void* handle)
    {
        const std::scoped_lock lock(m_mutex);
        m_values.erase(handle);
    }

    std::optional<Value> find(const void* handle) const
    {
        const std::scoped_lock lock(m_mutex);
        const auto found = m_values.find(handle);
        return found == m_values.end() ? std::nullopt : std::optional(found->second);
    }

    /// A blank value for a handle that is not known.
    Value operator[](const void* handle) const { return find(handle).value_or(Value()); }

    template <typename Change>
    void change(const void* handle, const Change& apply)
    {
        const std::scoped_lock lock(m_mutex);
        apply(m_values[handle]);
    }

    bool isEmpty() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_values.empty();
    }

private:
    mutable std::mutex m_mutex;
    std::unordered_map<const void*, Value> m_values;
};

} // namespace ulpscope::recorder
