// How a generated program tells Oracle.cpp where it is.

struct Saved;

// A call of a function.
struct Frame {
  explicit Frame(const char *name);
  ~Frame();
  const char *name;
  Saved *caller;
};

// A loop that is entered and left like a scope.
struct Loop {
  explicit Loop(int line);
  ~Loop();
};

// The time for which a coroutine is suspended, until it is resumed or destroyed.
struct Away {
  explicit Away(Frame &frame);
  ~Away();
  Frame &frame;
  Saved *loops;
  bool resumed = false;
};

void iterate();

// The function is now in the loops on these lines, however it got there.
void within(const char *lines);
