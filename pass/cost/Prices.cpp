#include "pass/cost/Prices.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace bough {
namespace {

/// These are rounded from the instructions that glibc 2.36 and libstdc++ 12
/// execute for typical arguments, on a processor with AVX2. Changing one moves
/// the cost of every program that calls it, and so outdates baselines.
constexpr Price Prices[] = {
    // Memory and strings.
    {"memcpy memmove mempcpy", 14, 4, Size::Argument, 2},
    {"memset", 14, 2, Size::Argument, 2},
    {"bzero explicit_bzero", 14, 2, Size::Argument, 1},
    {"memcmp bcmp", 20, 4, Size::IfEqual, 2},
    {"strcmp", 22, 6, Size::IfEqual, 0},
    {"strncmp", 24, 6, Size::IfEqualPrefix, 2},
    {"strcasecmp strcoll", 38, 16, Size::IfEqual, 0},
    {"strncasecmp", 38, 16, Size::IfEqualPrefix, 2},
    {"strlen strnlen", 15, 4, Size::Result},
    {"memchr", 20, 4, Size::UntilFound, 2},
    {"strchr strchrnul rawmemchr", 22, 6, Size::UntilFound, 0},
    {"strrchr", 30, 6, Size::String, 0},
    {"strstr strpbrk", 40, 20, Size::UntilFound, 0},
    {"strspn strcspn", 34, 22, Size::Result},
    {"strcpy stpcpy", 28, 6, Size::String, 1},
    {"strcat", 28, 6, Size::Joined, 0},
    {"strncpy stpncpy", 34, 4, Size::Argument, 2},
    {"strdup", 130, 8, Size::String, 0},
    {"strndup", 130},
    {"tolower toupper isalnum isalpha isdigit islower isprint ispunct isspace "
     "isupper isxdigit",
     10},
    {"__errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc",
     4},

    // The heap.
    {"malloc", 55},
    {"_Znw* _Zna*", 65},
    {"free", 8, 77, Size::NonNull, 0},
    {"_Zdl* _Zda*", 85},
    {"calloc", 160, 2, Size::Product, 0},
    {"realloc reallocarray aligned_alloc posix_memalign memalign", 250},

    // Numbers.
    {"floor floorf ceil ceilf trunc truncf rint rintf nearbyint nearbyintf "
     "lrint lrintf llrint llrintf fmin fminf fmax fmaxf fma fmaf sqrt sqrtf",
     8},
    {"round roundf lround lroundf llround llroundf frexp frexpf modf modff",
     22},
    {"sinf cosf expf exp2f logf log2f __divti3 __udivti3 __modti3 __umodti3 "
     "__muldc3 __mulsc3 __powidf2 __powisf2",
     32},
    {"exp exp2 log log2 ldexp ldexpf scalbn scalbnf hypot hypotf sincosf asinf "
     "acosf atanf erf erff rand random",
     54},
    {"sin cos tan tanf asin acos atan log10 log10f log1p log1pf expm1 expm1f "
     "powf",
     74},
    {"pow sincos atan2 atan2f sinh sinhf cosh coshf tanh tanhf cbrt cbrtf fmod "
     "fmodf exp10 exp10f",
     120},
    {"atoi atol atoll strtol strtoll strtoul strtoull", 180},
    {"atof strtod strtof strtold", 900},

    // Streams, as far as they stay in their buffers.
    {"fputc putc putchar fgetc getc getchar ungetc feof ferror", 20},
    {"fwrite", 125, 6, Size::Product, 1},
    {"fread", 125, 6, Size::Items, 1},
    {"fputs puts", 130, 10, Size::String, 0},
    {"fgets", 180},
    {"printf fprintf sprintf snprintf", 340, 6, Size::Result},
    {"vprintf vfprintf vsprintf vsnprintf", 900, 6, Size::Result},
    {"scanf fscanf sscanf", 600},

    // What AArch64 calls for an atomic update. The call itself makes up the
    // price.
    {"__aarch64_cas* __aarch64_ld* __aarch64_swp*", AtomicPrice - 1},

    // Control.
    {"setjmp _setjmp __sigsetjmp", 30},
    {"longjmp _longjmp siglongjmp", 66},
    {"pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock", 36},
    {"__cxa_throw __cxa_rethrow _ZSt17rethrow_exception*", 12000},
    {"_Unwind_Resume", 3000},
    {"__cxa_allocate_exception __cxa_begin_catch __cxa_end_catch", 70},
    {"__dynamic_cast", 90},

    // What libstdc++ does not define in its headers. The strings' members are
    // _M_append, _M_replace, _M_replace_aux, _M_assign, _M_create, _M_mutate,
    // _M_construct, reserve, and those that are const.
    {"_ZSt18_Rb_tree_increment* _ZSt18_Rb_tree_decrement*", 14},
    {"_ZSt29_Rb_tree_insert_and_rebalance* _ZSt28_Rb_tree_rebalance_for_erase*",
     64},
    {"_ZNSt8__detail15_List_node_base*", 8},
    {"_ZNKSt8__detail20_Prime_rehash_policy*", 20},
    {"_ZSt11_Hash_bytesPKvmm", 28, 48, Size::Argument, 1},
    {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_appendEPKcm", 48,
     4, Size::Argument, 2},
    {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_replaceEmmPKcm "
     "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_mutateEmmPKcm",
     90, 4, Size::Argument, 4},
    {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm", 80},
    {"_ZNSt7__cxx1112basic_stringI*", 60},
    {"_ZNKSt7__cxx1112basic_stringI*", 50},
    {"_ZSt16__ostream_insertIc* _ZNSo5writeEPKcl", 115, 4, Size::Argument, 2},
    {"_ZNSo3putEc", 58},
    {"_ZNSolsE* _ZNSo9_M_insertI*", 330},
    {"_ZNSo9_M_insertId* _ZNSo9_M_insertIe*", 2800},
};

/// For each conversion in a format.
constexpr unsigned ConversionPrice = 300, PrintedRealPrice = 2400,
                   ScannedRealPrice = 1250;

class PriceIndex {
public:
  PriceIndex() {
    for (const Price &price : Prices) {
      for (StringRef name : split(price.names, ' ')) {
        if (name.consume_back("*"))
          prefixes.emplace_back(name, &price);
        else
          names[name] = &price;
      }
    }
    stable_sort(prefixes, [](const auto &left, const auto &right) {
      return left.first.size() > right.first.size();
    });
  }

  const Price *find(StringRef name) const {
    if (const Price *price = names.lookup(name))
      return price;
    for (const auto &[prefix, price] : prefixes)
      if (name.starts_with(prefix))
        return price;
    return nullptr;
  }

private:
  StringMap<const Price *> names;
  SmallVector<std::pair<StringRef, const Price *>> prefixes; ///< Longest first.
};

/// glibc's headers redirect some calls to variants of much the same cost.
StringRef withoutVariant(StringRef name) {
  if (name.consume_back("_chk"))
    name.consume_front("__");
  for (StringRef standard : {"__isoc99_", "__isoc23_"})
    name.consume_front(standard);
  name.consume_back("_unlocked");
  return name;
}

} // namespace

unsigned priceOfOpcode(StringRef name) {
  if (name.contains("DIV") ||
      (name.contains("SQRT") && !name.contains("RSQRT")))
    return DivisionPrice;
  // On AArch64, an atomic update may be a loop around an exclusive store.
  const bool isAtomic = is_contained({"MFENCE", "DMB", "DSB"}, name) ||
                        name.ends_with("Locked") || name.starts_with("STXR") ||
                        name.starts_with("STXP") || name.starts_with("STLX");
  return isAtomic ? AtomicPrice : 1;
}

unsigned priceOfAssembly(StringRef text) {
  SmallVector<StringRef> statements;
  SplitString(text, statements, "\n;");
  return count_if(statements, [](StringRef statement) {
    statement = statement.trim();
    return !statement.empty() && !statement.starts_with("#") &&
           !statement.starts_with("//") && !statement.starts_with(".") &&
           !statement.ends_with(":");
  });
}

const Price *priceOfCall(StringRef name) {
  static const PriceIndex index;
  return index.find(withoutVariant(name));
}

unsigned priceOfFormat(StringRef callee, StringRef format) {
  callee = withoutVariant(callee);
  const bool scans = callee.ends_with("scanf");
  if (!scans && !callee.ends_with("printf"))
    return 0;
  unsigned price = 0;
  while (format = format.split('%').second, !format.empty()) {
    format = format.ltrim("0123456789$#-+ '.*hlLqjzt");
    if (format.find_first_of("aAeEfFgG") == 0)
      price += scans ? ScannedRealPrice : PrintedRealPrice;
    else if (!format.consume_front("%"))
      price += ConversionPrice;
  }
  return price;
}

} // namespace bough
