// Lets tests write trees as text.

#ifndef BOUGH_TEST_UNIT_TREES_H
#define BOUGH_TEST_UNIT_TREES_H

#include "bough/Builder.h"

#include <functional>

namespace bough::test {

/// Reads a profile in any format.
Profile parse(std::string_view bytes);

/// Reads lines of `main;f 3 4`, with one value for each of `metrics`. A frame
/// may be `f@dir/a.c` (defined there), `static f@dir/a.c`, `std::f` (a system
/// frame), `[name]` (a placeholder) or `loop2.1` (a loop with that nest). A
/// line may begin `T7 `, its thread.
Profile tree(const std::vector<Metric> &metrics, std::string_view text);

/// The folded form, on one line with `, ` between stacks.
std::string folded(const Profile &profile, std::string_view metric = "");

/// The stored form.
std::string stored(const Profile &profile);

/// `main;f`, in full names.
std::string pathOf(const Profile &profile, ContextId context);
/// These throw if there is none.
ContextId contextAt(const Profile &profile, std::string_view path);
FrameId frameNamed(const Profile &profile, std::string_view name);

/// The message of the Error that `action` throws, or "no error".
std::string errorOf(const std::function<void()> &action);

} // namespace bough::test

#endif
