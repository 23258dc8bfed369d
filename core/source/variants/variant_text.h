#pragma once

#include "core/source/listing/listing.h"
#include "core/source/listing/text_editor.h"

#include <set>

namespace ulpscope {

/// A listing's text with edits, the helper functions that they call, and one more parameter for those.
class VariantText {
public:
    using Fields = std::map<std::string, std::string>;

    explicit VariantText(const Listing& listing) : m_listing(listing), m_editor(listing.text) {}

    bool isCuda() const { return m_listing.source.language == Language::Cuda; }
    std::string spellingOf(NumberType type) const;
    TextEditor& editor() { return m_editor; }

    /// Defines a function of kernels/variants/helpers.cl for a type, unless it has been. What it calls must come first.
    void define(std::string_view helper, NumberType type, Fields fields = {});
    /// Defines the functions of kernels/variants/pairs.cl.
    void definePairs(ScalarType type);
    /// Adds text after the helpers so far, once.
    void include(const std::string& text);
    /// Gives each function of the user's the parameter, and each call of one the name as its argument.
    void passEverywhere(const std::string& type, const std::string& name);

    std::string result() const;

private:
    std::string filledIn(std::string text, NumberType type, Fields fields) const;

    const Listing& m_listing;
    TextEditor m_editor;
    std::set<std::string> m_included;
    std::set<ScalarType> m_types;
    std::string m_helpers;
};

} // namespace ulpscope
