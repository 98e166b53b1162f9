// Walks over a tree, as ranges of ids. None of them recurses, and each needs
// its profile to outlive it. To skip a subtree, name the walk:
//
//   PreOrder walk(profile);
//   for (ContextId context : walk)
//     if (profile.frame(context).system)
//       walk.skipChildren();

#ifndef BOUGH_TRAVERSAL_H
#define BOUGH_TRAVERSAL_H

#include "bough/Profile.h"

#include <iterator>

#pragma GCC visibility push(default)
namespace bough {
namespace detail {

/// The base of a walk, which makes it an input range. The derived class has a
/// function advance() that moves Current on, and sets it to none at the end.
template <typename Derived, typename IdType>
class Walk {
public:
  struct Iterator {
    using value_type = IdType;
    using difference_type = std::ptrdiff_t;

    IdType operator*() const { return walk->Current; }
    Iterator &operator++() {
      static_cast<Derived *>(walk)->advance();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const { return !walk->Current; }

    Walk *walk = nullptr;
  };

  Iterator begin() { return {this}; }
  std::default_sentinel_t end() const { return {}; }

protected:
  IdType Current;

private:
  explicit Walk(IdType first) : Current(first) {}
  friend Derived;
};

/// Returns `context` if it lies below `top`, and otherwise none. It must come
/// after `top` in pre-order.
inline ContextId ifBelow(const Profile &profile, ContextId top,
                         ContextId context) {
  return context < profile.subtreeEnd(top) ? context : ContextId();
}

} // namespace detail

/// The children of one context, in the order of their ids.
class Children : public detail::Walk<Children, ContextId> {
public:
  Children(const Profile &profile, ContextId parent)
      : Walk(detail::ifBelow(profile, parent, ContextId(parent.index + 1))),
        Tree(&profile), Parent(parent) {}

  void advance() {
    Current = detail::ifBelow(*Tree, Parent, Tree->subtreeEnd(Current));
  }

private:
  const Profile *Tree;
  ContextId Parent;
};

/// A context and its ancestors, without Root.
class PathToRoot : public detail::Walk<PathToRoot, ContextId> {
public:
  PathToRoot(const Profile &profile, ContextId context)
      : Walk(context == Root ? ContextId() : context), Tree(&profile) {}

  void advance() {
    ContextId parent = Tree->parent(Current);
    Current = parent == Root ? ContextId() : parent;
  }

private:
  const Profile *Tree;
};

/// The contexts below `top`, each before its children.
class PreOrder : public detail::Walk<PreOrder, ContextId> {
public:
  explicit PreOrder(const Profile &profile, ContextId top = Root)
      : Walk(detail::ifBelow(profile, top, ContextId(top.index + 1))),
        Tree(&profile), Top(top) {}

  /// Leaves out what lies below the current context.
  void skipChildren() { Skip = true; }

  void advance() {
    Current = detail::ifBelow(*Tree, Top,
                              std::exchange(Skip, false)
                                  ? Tree->subtreeEnd(Current)
                                  : ContextId(Current.index + 1));
  }

private:
  const Profile *Tree;
  ContextId Top;
  bool Skip = false;
};

/// The contexts below `top`, each after its children.
class PostOrder : public detail::Walk<PostOrder, ContextId> {
public:
  explicit PostOrder(const Profile &profile, ContextId top = Root)
      : Walk(top), Tree(&profile), Top(top) {
    descend();
  }

  void advance() {
    ContextId parent = Tree->parent(Current);
    Current = detail::ifBelow(*Tree, parent, Tree->subtreeEnd(Current));
    if (Current)
      descend();
    else if (parent != Top)
      Current = parent;
  }

private:
  void descend() {
    while (Tree->subtreeEnd(Current).index > Current.index + 1)
      ++Current.index;
    if (Current == Top)
      Current = {};
  }

  const Profile *Tree;
  ContextId Top;
};

/// The contexts below `top`, the shallowest first.
class LevelOrder : public detail::Walk<LevelOrder, ContextId> {
public:
  explicit LevelOrder(const Profile &profile, ContextId top = Root)
      : Walk(top), Tree(&profile) {
    advance();
  }

  /// Leaves out what lies below the current context.
  void skipChildren() { Skip = true; }

  void advance() {
    if (!std::exchange(Skip, false))
      for (ContextId child : Children(*Tree, Current))
        Queue.push_back(child);
    Current = Next < Queue.size() ? Queue[Next++] : ContextId();
  }

private:
  const Profile *Tree;
  std::vector<ContextId> Queue;
  std::size_t Next = 0;
  bool Skip = false;
};

} // namespace bough
#pragma GCC visibility pop

#endif
