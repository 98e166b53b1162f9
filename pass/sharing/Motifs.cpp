#include "pass/sharing/Motifs.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace bough {
namespace {

/// Looks through what changes only the sign or the precision of a number.
Value *plain(Value *value) {
  while (isa<UnaryOperator, FPExtInst, FPTruncInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  return value;
}

/// `left * right`, or just `left`, in a sum.
struct Term {
  Value *left, *right = nullptr;

  bool isSquare() const { return left == right; }
  /// Whether both factors are variables.
  bool isProduct() const { return right && !isa<Constant>(right); }
};

Term asTerm(Value *left, Value *right) {
  left = plain(left);
  right = plain(right);
  return isa<Constant>(left) ? Term{right, left} : Term{left, right};
}

Term asTerm(Value *value) {
  Value *left, *right;
  return match(plain(value), m_FMul(m_Value(left), m_Value(right)))
             ? asTerm(left, right)
             : Term{plain(value)};
}

bool isFused(const Value *value) {
  return match(value, m_CombineOr(m_Intrinsic<Intrinsic::fmuladd>(),
                                  m_Intrinsic<Intrinsic::fma>()));
}

/// The two terms of a sum or a difference.
std::optional<std::array<Term, 2>> asSum(Value *value) {
  auto *sum = dyn_cast<Instruction>(value);
  if (isFused(value))
    return {{asTerm(sum->getOperand(0), sum->getOperand(1)),
             asTerm(sum->getOperand(2))}};
  if (match(value, m_CombineOr(m_FAdd(m_Value(), m_Value()),
                               m_FSub(m_Value(), m_Value()))))
    return {{asTerm(sum->getOperand(0)), asTerm(sum->getOperand(1))}};
  return std::nullopt;
}

/// The terms of a sum of sums, as far as one would write them on a line.
SmallVector<Term> termsOf(Value *sum) {
  constexpr size_t MostTerms = 12;
  SmallVector<Term> terms{{sum}};
  for (size_t at = 0; at < terms.size() && terms.size() < MostTerms;) {
    const auto parts = terms[at].right ? std::nullopt : asSum(terms[at].left);
    if (!parts) {
      ++at;
      continue;
    }
    terms[at] = parts->front();
    terms.push_back(parts->back());
  }
  return terms;
}

bool isArithmetic(Instruction &instruction) {
  return asSum(&instruction) || isNonlinear(instruction) ||
         multiplies(instruction);
}

/// What an address is part of. The rows of an array of pointers are one array.
const Value *arrayOf(const Value *address) {
  const Value *object = getUnderlyingObject(address);
  const auto *row = dyn_cast<LoadInst>(object);
  if (!row)
    return object;
  const Value *place = row->getPointerOperand();
  return place->stripInBoundsConstantOffsets() == getUnderlyingObject(place)
             ? place
             : arrayOf(place);
}

/// The floating-point operations directly in one loop, or outside all.
class Body {
public:
  Body(const Loop *loop, ArrayRef<Instruction *> operations,
       ScalarEvolution &evolution)
      : loop(loop), operations(operations), evolution(evolution) {}

  abi::Count motif() const {
    using abi::Count;
    const bool nonlinear = any_of(operations, [](const Instruction *operation) {
      return isNonlinear(*operation);
    });
    const size_t all = std::max<size_t>(count(&Body::isSum), 1);
    // Next to a square root, a single sum and difference is more likely to be
    // the formula for a quadratic equation than a butterfly.
    const size_t paired = butterflies() + count(&Body::meetsPartner);
    if (nonlinear ? paired > 2 && 2 * paired >= all : 4 * paired >= all)
      return Count::Butterflies;
    if (count(&Body::isDistance) && 4 * count(&Body::joinsSeveral) < all)
      return nonlinear ? Count::Forces : Count::Distances;
    if (count(&Body::joinsNeighbours) || carriesElement())
      return Count::Stencil;
    if (nonlinear)
      return Count::Nonlinear;
    return 2 * count(&Body::addsProduct) >= all ? Count::Products
                                                : Count::Floating;
  }

private:
  size_t count(bool (Body::*holds)(Value *) const) const {
    return count_if(operations, [&](Value *operation) {
      return (this->*holds)(operation);
    });
  }

  bool isSum(Value *value) const { return asSum(value).has_value(); }

  /// The sums that come in pairs, as `a + b` and `a - b`. Two that have the
  /// same terms and are both still there can differ in nothing else.
  size_t butterflies() const {
    using Factors = std::pair<Value *, Value *>;
    DenseSet<std::pair<Factors, Factors>> seen;
    size_t paired = 0;
    for (Instruction *operation : operations) {
      const auto terms = asSum(operation);
      if (!terms || any_of(*terms, [&](const Term &term) {
            return loop ? loop->isLoopInvariant(term.left) && !term.right
                        : isa<Constant>(term.left);
          }))
        continue;
      const auto factors = [](const Term &term) -> Factors {
        return std::minmax(term.left, term.right, std::less());
      };
      const Factors first = factors(terms->front()),
                    second = factors(terms->back());
      // `a - b` beside `b - a` is one difference, as seen from both its ends.
      const bool mirrored = operation->getOpcode() == Instruction::FSub &&
                            seen.contains({second, first}) &&
                            hasMirror(*operation);
      if (!mirrored &&
          (seen.contains({first, second}) || seen.contains({second, first})))
        paired += 2;
      seen.insert({first, second});
    }
    return paired;
  }

  /// Whether the sum reads `a[i ^ bit]`. That is half a butterfly, whose other
  /// half is computed by the iteration for that element.
  bool meetsPartner(Value *sum) const {
    const auto terms = asSum(sum);
    return terms && any_of(*terms, [&](const Term &term) {
             const LoadInst *element = elementIn(term);
             const auto *place =
                 element
                     ? dyn_cast<GetElementPtrInst>(element->getPointerOperand())
                     : nullptr;
             Value *bit;
             return place &&
                    match(place->operands().end()[-1].get(),
                          m_ZExtOrSExtOrSelf(m_Xor(m_Value(), m_Value(bit)))) &&
                    !isa<Constant>(bit);
           });
  }

  static bool hasMirror(const Instruction &difference) {
    Value *left = difference.getOperand(0), *right = difference.getOperand(1);
    return !isa<Constant>(left) && any_of(left->users(), [&](User *user) {
      return match(user, m_FSub(m_Specific(right), m_Specific(left)));
    });
  }

  /// A sum of squares of differences is a distance, unless all of those are
  /// from one cell or along one array, as in a gradient.
  bool isDistance(Value *sum) const {
    SmallPtrSet<Value *, 8> ends;
    unsigned squares = 0;
    for (const Term &term : termsOf(sum)) {
      if (!term.isSquare())
        continue;
      const auto difference = asSum(unwrapped(term.left));
      if (!difference)
        continue;
      if (!ends.insert(difference->front().left).second ||
          !ends.insert(difference->back().left).second ||
          relationOf(difference->front(), difference->back()) == Adjacent)
        return false;
      ++squares;
    }
    return squares >= 2;
  }

  /// Looks through the choice of the nearest image in a periodic box.
  Value *unwrapped(Value *value) const {
    for (unsigned step = 0; step < 3 && isa<PHINode, SelectInst>(value); ++step)
      value = cast<Instruction>(value)->operands().end()[-1];
    return value;
  }

  /// Returns `value` as the load of an array's element, which is one that is
  /// made anew in each iteration, or in each call outside a loop. Otherwise
  /// returns null.
  LoadInst *asElement(Value *value) const {
    auto *load = dyn_cast<LoadInst>(value);
    return load && load->getType()->isFPOrFPVectorTy() &&
                   !(loop && loop->isLoopInvariant(load->getPointerOperand()))
               ? load
               : nullptr;
  }

  /// How two terms lie in memory.
  enum Relation {
    Unrelated, ///< In two arrays, or as the fields of one item.
    Adjacent,  ///< A few iterations apart.
    Parallel,  ///< In two rows that the loop goes along.
    Scattered, ///< Anywhere else in one array.
  };

  Relation relationOf(const Term &first, const Term &second) const {
    constexpr uint64_t WidestStencil = 4, BytesOfShortestRow = 256;
    LoadInst *left = elementIn(first), *right = elementIn(second);
    if (!left || !right || left->getType() != right->getType() ||
        arrayOf(left->getPointerOperand()) !=
            arrayOf(right->getPointerOperand()))
      return Unrelated;
    const SCEV *address = evolution.getSCEV(left->getPointerOperand());
    const SCEV *other = evolution.getSCEV(right->getPointerOperand());
    const auto *apart =
        dyn_cast<SCEVConstant>(evolution.getMinusSCEV(address, other));
    const SCEV *step = stepOf(address);
    if (!apart)
      return step && step == stepOf(other) ? Parallel : Scattered;
    const APInt bytes = apart->getAPInt().abs();
    const auto *stepBytes = dyn_cast_or_null<SCEVConstant>(step);
    if (!stepBytes)
      return bytes.ult(BytesOfShortestRow) ? Unrelated : Scattered;
    const APInt iterations = bytes.udiv(stepBytes->getAPInt().abs());
    return iterations.isZero()             ? Unrelated
           : iterations.ule(WidestStencil) ? Adjacent
                                           : Parallel;
  }

  /// By how much an address moves in each iteration; null if that varies.
  const SCEV *stepOf(const SCEV *address) const {
    const auto *sweep = dyn_cast<SCEVAddRecExpr>(address);
    return sweep && sweep->isAffine() ? sweep->getOperand(1) : nullptr;
  }

  /// Whether the sum adds neighbouring elements of one array, as a stencil
  /// does. Rows that are each multiplied by a variable do not count, since that
  /// is linear algebra. Two scattered elements may be any two points, so it
  /// takes three such pairs.
  bool joinsNeighbours(Value *sum) const {
    const SmallVector<Term> terms = termsOf(sum);
    unsigned scatteredPairs = 0;
    for (const auto &[index, term] : enumerate(terms)) {
      for (const Term &other : ArrayRef(terms).take_front(index)) {
        const Relation relation = relationOf(term, other);
        const bool isPlain = !term.isProduct() && !other.isProduct();
        if (relation == Adjacent || (relation == Parallel && isPlain))
          return true;
        scatteredPairs += relation == Scattered && isPlain;
      }
    }
    return scatteredPairs >= 3;
  }

  bool joinsSeveral(Value *sum) const {
    return termsOf(sum).size() > 2 && joinsNeighbours(sum);
  }

  LoadInst *elementIn(const Term &term) const {
    LoadInst *element = asElement(term.left);
    return element || !term.right ? element : asElement(term.right);
  }

  /// Whether the loop carries an element over to its next iteration. The
  /// optimizer does that to a stencil: it keeps `a[i + 1]` in a register until
  /// it is `a[i]`.
  bool carriesElement() const {
    if (!loop || !loop->getLoopLatch())
      return false;
    return any_of(loop->getHeader()->phis(), [&](PHINode &carried) {
      return asElement(carried.getIncomingValueForBlock(loop->getLoopLatch()));
    });
  }

  /// Whether `value` is an input of the loop, that is, loaded or invariant, or
  /// is a product of two such inputs.
  bool isGiven(Value *value) const {
    const Term term = asTerm(value);
    const auto isRead = [&](Value *factor) {
      return isa<LoadInst>(factor) || (loop && loop->isLoopInvariant(factor));
    };
    return isRead(term.left) && (!term.right || isRead(term.right));
  }

  /// Whether `sum` adds a product of given numbers to a running total.
  bool addsProduct(Value *sum) const {
    const auto terms = asSum(sum);
    if (!terms)
      return false;
    auto [product, total] = *terms;
    if (total.isProduct())
      std::swap(product, total);
    return product.isProduct() && !total.isProduct() && isGiven(product.left) &&
           isGiven(product.right);
  }

  const Loop *loop;
  ArrayRef<Instruction *> operations;
  ScalarEvolution &evolution;
};

/// An instruction that runs in each iteration, and says in what context.
const Instruction *firstStepOf(const Loop &loop) {
  for (const Instruction &instruction : *loop.getHeader())
    if (!isa<PHINode, IntrinsicInst>(instruction) && !instruction.isEHPad() &&
        instruction.getDebugLoc())
      return &instruction;
  return nullptr;
}

} // namespace

bool isNonlinear(const Instruction &instruction) {
  if (instruction.getOpcode() == Instruction::FDiv)
    return !isa<Constant>(instruction.getOperand(1));
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return false;
  StringRef name = call->getCalledOperand()->getName();
  name.consume_front("llvm.");
  name = name.split('.').first;
  name.consume_back("f");
  return is_contained({"sqrt", "exp", "pow", "hypot"}, name);
}

bool multiplies(const Instruction &instruction) {
  return isFused(&instruction) ||
         instruction.getOpcode() == Instruction::FMul ||
         instruction.getOpcode() == Instruction::FDiv;
}

Motifs findMotifs(Function &function, FunctionAnalysisManager &analyses) {
  const auto &loops = analyses.getResult<LoopAnalysis>(function);
  DenseMap<const Loop *, SmallVector<Instruction *>> bodies;
  for (Instruction &instruction : instructions(function))
    if (isArithmetic(instruction))
      bodies[loops.getLoopFor(instruction.getParent())].push_back(&instruction);

  Motifs motifs;
  for (const auto &[loop, operations] : bodies) {
    const abi::Count motif =
        Body(loop, operations,
             analyses.getResult<ScalarEvolutionAnalysis>(function))
            .motif();
    for (const Instruction *operation : operations)
      motifs[operation] = motif;
  }
  for (const Loop *loop : loops.getLoopsInPreorder())
    if (!bodies.contains(loop))
      if (const Instruction *step = firstStepOf(*loop))
        motifs[step] = abi::Count::Integer;
  return motifs;
}

} // namespace bough
