#include "regexp/properties.h"

#include <unicode/uscript.h>

#include <algorithm>

namespace shoal::regexp {
namespace {

constexpr UProperty kBinaryProperties[] = {UCHAR_ASCII_HEX_DIGIT,
                                           UCHAR_ALPHABETIC,
                                           UCHAR_BIDI_CONTROL,
                                           UCHAR_BIDI_MIRRORED,
                                           UCHAR_CASE_IGNORABLE,
                                           UCHAR_CASED,
                                           UCHAR_CHANGES_WHEN_CASEFOLDED,
                                           UCHAR_CHANGES_WHEN_CASEMAPPED,
                                           UCHAR_CHANGES_WHEN_LOWERCASED,
                                           UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED,
                                           UCHAR_CHANGES_WHEN_TITLECASED,
                                           UCHAR_CHANGES_WHEN_UPPERCASED,
                                           UCHAR_DASH,
                                           UCHAR_DEFAULT_IGNORABLE_CODE_POINT,
                                           UCHAR_DEPRECATED,
                                           UCHAR_DIACRITIC,
                                           UCHAR_EMOJI,
                                           UCHAR_EMOJI_COMPONENT,
                                           UCHAR_EMOJI_MODIFIER,
                                           UCHAR_EMOJI_MODIFIER_BASE,
                                           UCHAR_EMOJI_PRESENTATION,
                                           UCHAR_EXTENDED_PICTOGRAPHIC,
                                           UCHAR_EXTENDER,
                                           UCHAR_GRAPHEME_BASE,
                                           UCHAR_GRAPHEME_EXTEND,
                                           UCHAR_HEX_DIGIT,
                                           UCHAR_IDS_BINARY_OPERATOR,
                                           UCHAR_IDS_TRINARY_OPERATOR,
                                           UCHAR_ID_CONTINUE,
                                           UCHAR_ID_START,
                                           UCHAR_IDEOGRAPHIC,
                                           UCHAR_JOIN_CONTROL,
                                           UCHAR_LOGICAL_ORDER_EXCEPTION,
                                           UCHAR_LOWERCASE,
                                           UCHAR_MATH,
                                           UCHAR_NONCHARACTER_CODE_POINT,
                                           UCHAR_PATTERN_SYNTAX,
                                           UCHAR_PATTERN_WHITE_SPACE,
                                           UCHAR_QUOTATION_MARK,
                                           UCHAR_RADICAL,
                                           UCHAR_REGIONAL_INDICATOR,
                                           UCHAR_S_TERM,
                                           UCHAR_SOFT_DOTTED,
                                           UCHAR_TERMINAL_PUNCTUATION,
                                           UCHAR_UNIFIED_IDEOGRAPH,
                                           UCHAR_UPPERCASE,
                                           UCHAR_VARIATION_SELECTOR,
                                           UCHAR_WHITE_SPACE,
                                           UCHAR_XID_CONTINUE,
                                           UCHAR_XID_START};

// Whether `name` is one of alias(0), alias(1) and so on. The short name, the first, may be missing.
template <typename Alias>
bool is_alias(const std::string& name, Alias alias) {
  for (int choice = U_SHORT_PROPERTY_NAME;; ++choice) {
    const char* candidate = alias(static_cast<UPropertyNameChoice>(choice));
    if (candidate && name == candidate) return true;
    if (!candidate && choice != U_SHORT_PROPERTY_NAME) return false;
  }
}

UProperty property_named(const std::string& name) {
  const UProperty property = u_getPropertyEnum(name.c_str());
  const bool exact = is_alias(name, [&](auto choice) { return u_getPropertyName(property, choice); });
  return exact ? property : UCHAR_INVALID_CODE;
}

std::optional<Property> value_named(UProperty property, const std::string& name) {
  const UProperty names = property == UCHAR_SCRIPT_EXTENSIONS ? UCHAR_SCRIPT : property;
  const int32_t value = u_getPropertyValueEnum(names, name.c_str());
  if (!is_alias(name, [&](auto choice) { return u_getPropertyValueName(names, value, choice); })) return std::nullopt;
  // ICU also knows script codes that Unicode gives to no character.
  const bool is_unused_script = names == UCHAR_SCRIPT && value != USCRIPT_UNKNOWN &&
                                uscript_getSampleUnicodeString(static_cast<UScriptCode>(value)).isEmpty();
  if (is_unused_script) return std::nullopt;
  return Property{property, value};
}

}  // namespace

bool Property::holds_strings() const { return property >= UCHAR_BASIC_EMOJI && property <= UCHAR_RGI_EMOJI; }

icu::UnicodeSet Property::members() const {
  icu::UnicodeSet set;
  UErrorCode status = U_ZERO_ERROR;
  set.applyIntPropertyValue(property, value, status);
  return set;
}

std::optional<Property> find_property(const std::string& name, const std::optional<std::string>& value) {
  const UProperty property = property_named(name);
  if (value) {
    if (property == UCHAR_GENERAL_CATEGORY) return value_named(UCHAR_GENERAL_CATEGORY_MASK, *value);
    if (property == UCHAR_SCRIPT || property == UCHAR_SCRIPT_EXTENSIONS) return value_named(property, *value);
    return std::nullopt;
  }
  constexpr auto kEveryCategory = static_cast<int32_t>(U_MASK(U_CHAR_CATEGORY_COUNT) - 1);
  if (name == "Any") return Property{UCHAR_GENERAL_CATEGORY_MASK, kEveryCategory};
  if (name == "Assigned") return Property{UCHAR_GENERAL_CATEGORY_MASK, kEveryCategory & ~U_GC_CN_MASK};
  if (name == "ASCII") return Property{UCHAR_BLOCK, UBLOCK_BASIC_LATIN};
  const Property binary{property, 1};
  if (binary.holds_strings() || std::ranges::count(kBinaryProperties, property) > 0) return binary;
  return value_named(UCHAR_GENERAL_CATEGORY_MASK, name);
}

}  // namespace shoal::regexp
