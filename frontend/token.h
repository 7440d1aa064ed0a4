// Kinds of tokens, and the questions that the grammar asks about them.
#pragma once

#include <cstdint>
#include <string_view>

namespace shoal::frontend {

enum class Token : uint8_t {
#define TOKEN(Name, ...) Name,
#define OPERATOR TOKEN
#define WORD TOKEN
#include "frontend/tokens.def"
#undef TOKEN
};

inline constexpr std::string_view kTokenText[] = {
#define TOKEN(Name, text, ...) text,
#include "frontend/tokens.def"  // NOLINT(readability-duplicate-include)
#undef OPERATOR
#undef WORD
#undef TOKEN
};

inline constexpr uint8_t kTokenPrecedence[] = {
#define TOKEN(Name, text) 0,
#define OPERATOR(Name, text, precedence) precedence,
#define WORD(Name, text) Token::Name == Token::In || Token::Name == Token::Instanceof ? 8 : 0,
#include "frontend/tokens.def"  // NOLINT(readability-duplicate-include)
#undef OPERATOR
#undef WORD
#undef TOKEN
};

constexpr std::string_view text_of(Token token) { return kTokenText[static_cast<size_t>(token)]; }

// Zero for all but binary operators.
constexpr int precedence_of(Token token) { return kTokenPrecedence[static_cast<size_t>(token)]; }

constexpr bool in_range(Token token, Token first, Token last) { return first <= token && token <= last; }

constexpr bool is_word(Token token) { return token >= Token::Identifier; }
constexpr bool is_identifier(Token token) { return in_range(token, Token::Identifier, Token::Public); }
constexpr bool is_strict_reserved(Token token) { return in_range(token, Token::Yield, Token::Public); }
constexpr bool is_eval_or_arguments(Token token) { return in_range(token, Token::Eval, Token::Arguments); }
constexpr bool is_logical(Token token) { return in_range(token, Token::Nullish, Token::And); }

// From `+=` to `+`.
constexpr Token operator_of_assignment(Token token) {
  return static_cast<Token>(static_cast<int>(token) - static_cast<int>(Token::AssignNullish) +
                            static_cast<int>(Token::Nullish));
}

}  // namespace shoal::frontend
