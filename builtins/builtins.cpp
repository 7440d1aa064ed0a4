#include "builtins/builtins.h"

#include "builtins/library_state.h"
#include "builtins/tables.h"
#include "builtins/waiters.h"
#include "builtins/weak_collections.h"
#include "runtime/options.h"

namespace shoal {

LibraryState::LibraryState(Runtime& rt)
    : Library(rt.heap),
      rt(rt),
      matcher(rt.options.jitless ? regexp::NativeCompilation::Never
              : rt.options.eager ? regexp::NativeCompilation::Always
                                 : regexp::NativeCompilation::WhenHot) {
  check_regexp = regexp::check_syntax;
}

void install_builtins(Runtime& rt) {
  rt.library = std::make_unique<LibraryState>(rt);
  install_array(rt);
  install_array_buffer(rt);
  install_atomics(rt);
  install_boolean(rt);
  install_collections(rt);
  install_data_view(rt);
  install_date(rt);
  install_disposable_stack(rt);
  install_dynamic_code(rt);
  install_errors(rt);
  install_function(rt);
  install_generator(rt);
  install_global(rt);
  install_iterator(rt);
  install_iterator_helpers(rt);
  install_json(rt);
  install_math(rt);
  install_number(rt);
  install_object(rt);
  install_promise(rt);
  install_reflect(rt);
  install_regexp(rt);
  install_string(rt);
  install_symbol(rt);
  install_typed_array(rt);
  install_weak_collections(rt);
}

bool finish_turn(Runtime& rt) {
  library_state(rt).kept_alive = nullptr;
  const bool has_cleanup = enqueue_finalization_jobs(rt);
  return resolve_finished_waits(rt) || has_cleanup;
}

}  // namespace shoal
