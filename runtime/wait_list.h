// Those who wait on one block of shared memory, oldest first. builtins/waiters.cpp does the waiting.
#pragma once

#include <list>
#include <memory>
#include <mutex>

namespace shoal {

struct ArrayBuffer;
struct Waiter;

struct WaitList {
  std::mutex mutex;
  std::list<std::shared_ptr<Waiter>> waiters;
};

// The buffer must be shared.
std::shared_ptr<WaitList> wait_list_of(ArrayBuffer* buffer);

}  // namespace shoal
