#pragma once

#include "core/spec/judge.h"

#include <mutex>
#include <stop_token>
#include <unordered_map>

namespace ulpscope {

/// The right answers for one formula on one table of inputs, worked out once for every cell that shares them.
/// Safe to use from several threads.
class Reference {
public:
    Reference(const Formula& formula, Width width, Table inputs, const std::stop_token& stop = {});

    const Calculation& calculation() const { return m_calculation; }
    const Table& inputs() const { return m_inputs; }
    std::size_t size() const { return rowCount(m_inputs); }

    const Estimate& estimate(std::size_t sample, std::size_t output) const
    {
        return m_estimates[keyOf(sample, output)];
    }
    /// Certified on first use, and remembered.
    Exact exact(std::size_t sample, std::size_t output) const;
    /// What a strict device returns. Computed on first use.
    const Table& ieee(const std::stop_token& stop = {}) const;
    /// The largest magnitude among the exact values that are finite in their type. Computed on first use.
    double scale(const std::stop_token& stop = {}) const;

private:
    std::size_t keyOf(std::size_t sample, std::size_t output) const
    {
        return sample * m_calculation.outputs.size() + output;
    }

    Calculation m_calculation;
    Table m_inputs;
    std::vector<Estimate> m_estimates;

    mutable std::mutex m_exactsMutex;
    mutable std::unordered_map<std::size_t, Exact> m_exacts;
    mutable std::mutex m_derivedMutex;
    mutable std::optional<Table> m_ieee;
    mutable std::optional<double> m_scale;
};

} // namespace ulpscope
