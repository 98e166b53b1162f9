// A constructor or destructor is one frame, however many functions Clang makes of it.
static volatile long total;
void leaf() { total = total + 1; }

struct Top { Top() { leaf(); } virtual ~Top() { leaf(); } };
struct Side : virtual Top { Side() { leaf(); } ~Side(); };
Side::~Side() { leaf(); }
struct Heir : Side { Heir() {} ~Heir() {} };
struct Careful : virtual Top { ~Careful() try { leaf(); } catch (...) {} };

// Of these, only the destructor that does nothing but destroy its base is no frame.
struct Plain { int value; ~Plain() { leaf(); } };
struct Empty : Plain { ~Empty() {} };
struct Holder { Plain member; ~Holder() {} };
struct Nothing { ~Nothing() {} };

void whole() { Side side; Heir heir; }
void deleted() {
  struct D1 : virtual Top { D1() {} ~D1() { leaf(); } };
  Top *volatile local = new D1, *volatile careful = new Careful;
  delete local;
  delete careful;
}
void empty() { Empty empty; Holder holder; Nothing nothing; }

int main() { whole(), deleted(), empty(); }

// RUN: %exact -O0 -O2 "-O2 -g" "-O1 -Xclang -mno-constructor-aliases"
// CALLS: whole 1
// CALLS: whole;Side::Side 1
// CALLS: whole;Side::Side;Top::Top 1
// CALLS: whole;Side::~Side 1
// CALLS: whole;Side::~Side;Top::~Top 1
// CALLS: whole;Heir::Heir 1
// CALLS: whole;Heir::Heir;Top::Top 1
// CALLS: whole;Heir::Heir;Side::Side 1
// CALLS: whole;Heir::~Heir 1
// CALLS: whole;Heir::~Heir;Side::~Side 1
// CALLS: whole;Heir::~Heir;Top::~Top 1
// CALLS: deleted 1
// CALLS: deleted;Top::Top 2
// CALLS: deleted;deleted::D1::~D1 1
// CALLS: deleted;deleted::D1::~D1;Top::~Top 1
// CALLS: deleted;Careful::~Careful 1
// CALLS: deleted;Careful::~Careful;Top::~Top 1
// CALLS: empty 1
// CALLS: empty;Plain::~Plain 1
// CALLS: empty;Holder::~Holder 1
// CALLS: empty;Holder::~Holder;Plain::~Plain 1
// CALLS: empty;Nothing::~Nothing 1
// TOTAL: Empty::~Empty 0
// TOTAL: leaf 16
