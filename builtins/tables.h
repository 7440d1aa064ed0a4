// Each of these registers the tables, and any cell layouts, of the file that it is named after.
#pragma once

namespace shoal {

class Runtime;

void install_array(Runtime& rt);
void install_array_buffer(Runtime& rt);
void install_atomics(Runtime& rt);
void install_boolean(Runtime& rt);
void install_collections(Runtime& rt);
void install_data_view(Runtime& rt);
void install_date(Runtime& rt);
void install_disposable_stack(Runtime& rt);
void install_dynamic_code(Runtime& rt);
void install_errors(Runtime& rt);
void install_function(Runtime& rt);
void install_generator(Runtime& rt);
void install_global(Runtime& rt);
void install_iterator(Runtime& rt);
void install_iterator_helpers(Runtime& rt);
void install_json(Runtime& rt);
void install_math(Runtime& rt);
void install_number(Runtime& rt);
void install_object(Runtime& rt);
void install_promise(Runtime& rt);
void install_reflect(Runtime& rt);
void install_regexp(Runtime& rt);
void install_string(Runtime& rt);
void install_symbol(Runtime& rt);
void install_typed_array(Runtime& rt);
void install_weak_collections(Runtime& rt);

}  // namespace shoal
