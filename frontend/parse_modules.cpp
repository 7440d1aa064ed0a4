// Imports and exports (ECMA-262 16.2). They leave nothing in the tree but the declarations that they wrap.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/unicode.h"
#include "frontend/parser.h"

namespace shoal::frontend {

struct Parser::ModuleState {
  struct Export {
    Text name;
    Name* local;
    uint32_t position;
  };
  struct Import {
    Variable* variable;
    ImportedName source;
  };

  std::vector<Import> imports;
  std::vector<Export> exports;
  std::unordered_set<Text> export_names;
};

// Reads the whole module and closes its scope.
void Parser::parse_module_items() {
  ModuleState state;
  tree_.module = std::make_shared<ModuleDescription>();
  scopes_.declare(scopes_.current(), names_.module, VariableKind::Implicit)->is_captured = true;
  while (!at(Token::EndOfSource)) {
    if (at(Token::Export)) {
      if (Node* declaration = parse_export_declaration(state)) add(declaration);
    } else if (const Token next = at(Token::Import) ? scanner_.peek().token : Token::Dot;
               next != Token::Dot && next != Token::LeftParen) {
      parse_import_declaration(state);
    } else {
      add(parse_statement_list_item());
    }
  }
  resolve_module_entries(state);
}

void Parser::resolve_module_entries(ModuleState& state) {
  std::vector<Variable*> exported;
  for (const ModuleState::Export& entry : state.exports) {
    Variable* variable = scopes_.declared_here(entry.local);
    if (variable == nullptr) {
      scanner_.seek(entry.position);
      fail("Export '{}' is not defined in module", entry.local->text());
      return;
    }
    variable->is_captured = variable->is_referenced = true;
    exported.push_back(variable);
  }
  scopes_.close();
  if (error_) return;

  ModuleDescription& module = *tree_.module;
  module.has_top_level_await = function_.suspend_count != 0;
  std::unordered_map<const Variable*, const ImportedName*> sources;
  for (const ModuleState::Import& entry : state.imports) {
    module.imports.push_back({entry.source, entry.variable->index});
    sources[entry.variable] = &entry.source;
  }
  for (size_t i = 0; i < exported.size(); ++i) {
    const Variable* variable = exported[i];
    std::u16string name(state.exports[i].name);
    if (variable->kind == VariableKind::Import) {
      module.indirect_exports.push_back({std::move(name), *sources[variable]});
    } else {
      module.local_exports.push_back(
          {std::move(name), variable->index, variable->is_assigned, variable->kind == VariableKind::Var});
    }
  }
  // Other modules read the slot directly, so an exported `var` must hold undefined from the start.
  for (Variable* variable : exported) variable->is_assigned |= variable->kind == VariableKind::Var;
}

// A specifier with its attributes, and the end of the statement. Returns the index of the request.
uint32_t Parser::parse_module_request() {
  const auto parse_text = [&] {
    check_legacy_octal();
    std::u16string text(at(Token::String) ? scanner_.string_value() : Text());
    expect(Token::String);
    return text;
  };
  ModuleRequest request{.position = position()};
  request.specifier = parse_text();
  if (accept(Token::With)) {
    expect(Token::LeftBrace);
    while (before(Token::RightBrace)) {
      const uint32_t begin = position();
      std::u16string key = at(Token::String) ? parse_text() : std::u16string(parse_module_export_name());
      if (std::ranges::count(request.attributes, key, &ImportAttribute::key) != 0) {
        fail_from(begin, "Import attribute '{}' is given twice", key);
      }
      expect(Token::Colon);
      request.attributes.push_back({std::move(key), parse_text()});
      if (!accept(Token::Comma)) break;
    }
    expect(Token::RightBrace);
    std::ranges::sort(request.attributes);
  }
  expect_semicolon();

  std::vector<ModuleRequest>& requests = tree_.module->requests;
  const auto same = std::ranges::find_if(requests, [&](const ModuleRequest& other) {
    return other.specifier == request.specifier && other.attributes == request.attributes;
  });
  const auto index = static_cast<uint32_t>(same - requests.begin());
  if (same == requests.end()) requests.push_back(std::move(request));
  return index;
}

Text Parser::parse_module_export_name() {
  Text name;
  if (is_word(token())) {
    name = lexeme().name->text();
  } else if (at(Token::String)) {
    check_legacy_octal();
    if (at(Token::String)) name = scanner_.string_value();
    for (size_t i = 0; i < name.size(); i += code_unit_count(code_point_at(name, i))) {
      if (is_surrogate(code_point_at(name, i))) fail("Invalid module export name: contains unpaired surrogate");
    }
  } else {
    fail_unexpected();
  }
  advance();
  return name;
}

void Parser::parse_import_declaration(ModuleState& state) {
  advance();
  const size_t first = state.imports.size();
  const auto parse_local = [&](std::optional<Text> imported, uint32_t imported_begin) {
    const uint32_t begin = position();
    Name* name = parse_binding_identifier();
    Variable* variable = check_declared(scopes_.declare_lexical(name, VariableKind::Import), name, begin);
    state.imports.push_back({variable, {0, std::optional<std::u16string>(imported), imported_begin}});
  };

  if (!at(Token::String)) {
    const bool has_default = is_identifier(token());
    const Text first_word = scanner_.text();
    if (has_default) parse_local(u"default", position());
    if (has_default && !at(Token::Comma) && !at_word(u"from") && (first_word == u"source" || first_word == u"defer")) {
      fail("import {} is not supported", first_word);
    }
    if (has_default && !accept(Token::Comma)) {
      // Only the default binding.
    } else if (accept(Token::Mul)) {
      expect_word(u"as");
      parse_local(std::nullopt, position());
    } else {
      expect(Token::LeftBrace);
      while (before(Token::RightBrace)) {
        const uint32_t begin = position();
        const Text imported = parse_module_export_name();
        at_word(u"as") ? advance() : scanner_.seek(begin);
        parse_local(imported, begin);
        if (!accept(Token::Comma)) break;
      }
      expect(Token::RightBrace);
    }
    expect_word(u"from");
  }
  const uint32_t request = parse_module_request();
  for (size_t i = first; i < state.imports.size(); ++i) state.imports[i].source.request = request;
}

void Parser::add_export_name(ModuleState& state, Text name, uint32_t begin) {
  if (!state.export_names.insert(name).second) fail_from(begin, "Duplicate export of '{}'", name);
}

Node* Parser::parse_export_declaration(ModuleState& state) {
  advance();
  const uint32_t begin = position();
  if (at(Token::Default)) return parse_export_default(state);
  if (at(Token::LeftBrace)) {
    parse_export_list(state);
    return nullptr;
  }
  if (accept(Token::Mul)) {
    std::optional<Text> name;
    if (at_word(u"as")) {
      advance();
      name = parse_module_export_name();
      add_export_name(state, *name, begin);
    }
    expect_word(u"from");
    const uint32_t request = parse_module_request();
    if (name) {
      tree_.module->indirect_exports.push_back({std::u16string(*name), {request, std::nullopt, begin}});
    } else {
      tree_.module->star_exports.push_back(request);
    }
    return nullptr;
  }
  if (at_word(u"defer")) return fail("export defer is not supported").node;

  const std::optional<DeclarationKind> kind = declaration_ahead(false);
  const bool is_function = at(Token::Function) || (at(Token::Async) && next_on_line_is(Token::Function));
  if (!is_function && !at(Token::Class) && !(kind && *kind < DeclarationKind::Using)) return fail_unexpected().node;
  std::vector<Name*> names;
  declared_names_ = &names;
  Node* declaration = parse_statement_list_item();
  declared_names_ = nullptr;
  for (Name* name : names) {
    add_export_name(state, name->text(), begin);
    state.exports.push_back({name->text(), name, begin});
  }
  return declaration;
}

void Parser::parse_export_list(ModuleState& state) {
  struct Specifier {
    Lexeme first;
    Text local;
    Text exported;
  };
  std::vector<Specifier> specifiers;
  advance();
  while (before(Token::RightBrace)) {
    Specifier specifier{lexeme(), parse_module_export_name(), {}};
    specifier.exported = specifier.local;
    if (at_word(u"as")) {
      advance();
      specifier.exported = parse_module_export_name();
    }
    add_export_name(state, specifier.exported, specifier.first.begin);
    specifiers.push_back(specifier);
    if (!accept(Token::Comma)) break;
  }
  expect(Token::RightBrace);

  if (at_word(u"from")) {
    advance();
    const uint32_t request = parse_module_request();
    for (const Specifier& specifier : specifiers) {
      tree_.module->indirect_exports.push_back(
          {std::u16string(specifier.exported), {request, std::u16string(specifier.local), specifier.first.begin}});
    }
    return;
  }
  for (const Specifier& specifier : specifiers) {
    if (is_identifier(specifier.first.token)) {
      state.exports.push_back({specifier.exported, specifier.first.name, specifier.first.begin});
    } else {
      fail_from(specifier.first.begin, "'{}' cannot be exported without a 'from' clause", specifier.local);
    }
  }
  expect_semicolon();
}

Node* Parser::parse_export_default(ModuleState& state) {
  const uint32_t begin = position();
  advance();
  add_export_name(state, u"default", begin);
  std::vector<Name*> names;
  declared_names_ = &names;
  Node* declaration = nullptr;
  if (at(Token::Function) || (at(Token::Async) && next_on_line_is(Token::Function))) {
    declaration = parse_function_declaration(true);
  } else if (at(Token::Class)) {
    declaration = parse_class_declaration(true);
  } else {
    Identifier* target = declare(names_.default_export, Declares::Const, begin);
    Node* value = parse_assignment().node;
    expect_semicolon();
    const size_t list = begin_list();
    add(make<Binding>(begin, target, value));
    declaration = make<Declaration>(begin, DeclarationKind::Const, end_list<Binding>(list));
  }
  declared_names_ = nullptr;
  for (Name* name : names) state.exports.push_back({u"default", name, begin});
  return declaration;
}

}  // namespace shoal::frontend
