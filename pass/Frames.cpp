#include "pass/Frames.h"

#include "pass/Constants.h"
#include "pass/Packing.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace bough {

SmallVector<uint32_t, 4> FrameTable::framesAt(const DILocation &location) {
  const DISubprogram *subprogram = location.getScope()->getSubprogram();
  const MarkedFunction *function = marked.find(subprogram);
  if (!function)
    return {};
  SmallVector<uint32_t, 4> path;
  for (unsigned scope = location.getBaseDiscriminator();
       scope != 0 && scope <= function->scopeCount();
       scope = function->scope(scope).parent)
    path.push_back(indexOf(*function, *subprogram, scope));
  path.push_back(indexOf(*function, *subprogram, 0));
  std::reverse(path.begin(), path.end());
  return path;
}

uint32_t FrameTable::indexOf(const MarkedFunction &function,
                             const DISubprogram &subprogram, unsigned scope) {
  if (const auto known = indexes.find({&function, scope});
      known != indexes.end())
    return known->second;

  const SourceFile &file = files[subprogram.getFile()];
  const bool local = subprogram.isLocalToUnit();
  Frame frame{0,
              function.name().str(),
              file.path,
              {subprogram.getLine(), 0, abi::FrameKind::Function,
               static_cast<uint8_t>((local ? abi::LocalFrame : 0) |
                                    (file.system ? abi::SystemFrame : 0))}};
  Hash id;
  // A shared header may be found along several paths, but has one base name.
  id.add(frame.name).add(local ? frame.file : sys::path::filename(frame.file));
  if (scope != 0) {
    const Scope inner = function.scope(scope);
    frame.name = inner.name;
    frame.file = files[inner.start->getFile()].path;
    frame.info = {inner.start->getLine(), static_cast<uint16_t>(scope),
                  inner.kind, frame.info.flags};
    id.add(frame.name).add(ArrayRef(frame.info));
  }
  frame.id = id.value();
  frames.push_back(frame);
  return indexes[{&function, scope}] = frames.size() - 1;
}

uint32_t FrameTable::lineOf(const Mark &mark, uint32_t function) {
  const auto [entry, isNew] =
      lines.try_emplace({function, mark.stretch}, frames.size());
  if (isNew)
    frames.push_back({Hash()
                          .add(idOf(function))
                          .add(mark.stretch)
                          .add(mark.location->getLine())
                          .value(),
                      "",
                      files[mark.location->getFile()].path,
                      {mark.location->getLine(), 0, abi::FrameKind::Line,
                       frames[function].info.flags}});
  return entry->second;
}

GlobalVariable *FrameTable::text(StringRef value) {
  GlobalVariable *&global = texts[value];
  if (!global) {
    Constant *bytes = ConstantDataArray::getString(module.getContext(), value);
    global = addConstant(module, bytes->getType(), "__bough_text", 1);
    global->setInitializer(bytes);
    global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  }
  return global;
}

GlobalVariable *FrameTable::global() {
  if (table)
    return table;
  LLVMContext &context = module.getContext();
  Type *word = Type::getInt64Ty(context), *half = Type::getInt32Ty(context);
  auto *rowType = StructType::get(word, half, half, word);
  auto *type = ArrayType::get(rowType, frames.size());
  table = addConstant(module, type, "__bough_frames", alignof(abi::Frame));

  const std::vector<ListedName> listed =
      listNames(module, to_vector(map_range(frames, [](const Frame &frame) {
                  const bool isFunction =
                      frame.info.kind == abi::FrameKind::Function;
                  return isFunction ? StringRef(frame.name) : StringRef();
                })));
  std::vector<Constant *> rows;
  for (const auto [frame, name] : zip(frames, listed)) {
    abi::FrameInfo info = frame.info;
    if (name.list) {
      info.flags |= abi::ListedName;
      info.scope = name.index;
    }
    const size_t start = rows.size() * sizeof(abi::Frame);
    rows.push_back(ConstantStruct::get(
        rowType,
        {ConstantInt::get(word, frame.id),
         relative(name.list ? name.list : text(frame.name), table,
                  start + offsetof(abi::Frame, name)),
         relative(text(frame.file), table, start + offsetof(abi::Frame, file)),
         ConstantInt::get(word, std::bit_cast<uint64_t>(info))}));
  }
  table->setInitializer(ConstantArray::get(type, rows));
  return table;
}

} // namespace bough
