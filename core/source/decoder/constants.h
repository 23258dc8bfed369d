#pragma once

#include "core/source/decoder/emitter.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>

namespace ulpscope::interpreter {

/// A scalar within a vector, an array or a struct.
struct Leaf {
    ScalarType type = ScalarType::Int; ///< An integer's is signed, and a pointer's is `long`.
    std::uint64_t offset = 0;
};

/// Of a scalar, or a vector's lanes. Throws Obstacle if there is none.
ScalarType scalarTypeOf(const llvm::Type* type);
std::vector<Leaf> leavesOf(const llvm::DataLayout& layout, llvm::Type* type);

/// Works out LLVM's constants, and gives each variable at program scope a place once it is used.
class Constants {
public:
    Constants(Emitter& out, const llvm::DataLayout& layout) : m_out(out), m_layout(layout) {}

    /// For each leaf. Throws Obstacle.
    std::vector<std::uint64_t> bitsOf(const llvm::Constant& constant);

private:
    std::uint64_t addressOf(const llvm::GlobalVariable& global);
    std::uint64_t evaluate(const llvm::ConstantExpr& expression);

    Emitter& m_out;
    const llvm::DataLayout& m_layout;
    std::map<const llvm::GlobalVariable*, std::uint64_t> m_addresses; ///< Dynamic shared memory is under null.
};

} // namespace ulpscope::interpreter
