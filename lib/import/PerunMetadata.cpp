// The metadata of a raw trace has one of two forms. tracelib defines JSON, at
// https://github.com/Perfexionists/tracelib, in which a function may also be
// just its name:
//
//   {"filePaths": ["", "app.c"],
//    "functions": {"0": {"name": "f", "argumentIndices": [1], "location": L}},
//    "basicBlocks": {"4198": {"functionName": "f", "location": L}}}
//
//   L = {"fileId": 1, "lines": [8, 12]}
//
// Perun's PIN tool itself writes three tables, each under its heading:
//
//   #Files          PATH;ID
//   #Routines       ID;NAME;FILE;FIRST LINE;LAST LINE
//   #Basic blocks   ID;ROUTINE;KIND;INSTRUCTIONS;FILE;LINE...
//
// The kinds and sizes of blocks, and all lines but the first, are ignored.

#include "import/PerunMetadata.h"

#include "import/Json.h"
#include "support/Text.h"

#include <filesystem>
#include <fmt/format.h>

namespace bough {
namespace {

Value numberIn(std::string_view text) {
  if (std::optional<Value> number = parseInteger(trim(text)))
    return *number;
  throw Error("expected a number, found " + excerpt(text));
}

class MetadataReader {
public:
  PerunMetadata read(Source &source) && {
    std::string_view head = source.head();
    std::size_t start = head.find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos)
      throw Error("the file is empty; PIN fills it when its program exits");
    if (head[start] == '#')
      readTables(source);
    else
      readJson(source);
    for (auto [path, file] : References)
      *path = Files[file];
    return std::move(Result);
  }

private:
  /// Where something is in the source.
  struct Place {
    std::optional<Value> file;
    Value line = 0;
  };

  PerunMetadata::Function &addFunction(Value id, std::string_view name,
                                       Place place) {
    PerunMetadata::Function &function = Result.functions[id];
    function.frame = {.name = std::string(name), .line = toLine(place.line)};
    if (place.file)
      References.emplace_back(&function.frame.file, *place.file);
    return function;
  }

  void addBlock(Value id, std::string_view function, Place place) {
    Location &block = Result.blocks[id];
    block = {.line = toLine(place.line), .symbol = std::string(function)};
    if (place.file)
      References.emplace_back(&block.file, *place.file);
  }

  static Place placeOf(Json described) {
    Json file = described["location"]["fileId"];
    Json lines = described["location"]["lines"];
    return {file ? std::optional(file.integer()) : std::nullopt,
            lines.begin() == lines.end() ? 0 : (*lines.begin()).integer()};
  }

  void addFunction(Json json) {
    if (json.kind() == Json::Kind::String) {
      addFunction(numberIn(json.key()), json.text(), {});
      return;
    }
    PerunMetadata::Function &function = addFunction(
        numberIn(json.key()), json.required("name").text(), placeOf(json));
    for (Json index : json["argumentIndices"])
      function.argumentIndices.push_back(index.integer());
  }

  void readJson(Source &source) {
    JsonReader json;
    json.each("*", [&](Json member) {
      if (member.key() == "filePaths")
        for (Json path : member)
          Files.emplace(Files.size(), path.text());
      else if (member.key() == "functions")
        for (Json function : member)
          addFunction(function);
      else if (member.key() == "basicBlocks")
        for (Json block : member)
          addBlock(numberIn(block.key()), block.required("functionName").text(),
                   placeOf(block));
      else if (member.kind() == Json::Kind::String &&
               parseInteger(member.key()))
        addFunction(member);
    });
    json.read(source);
  }

  void addRow(std::string_view table, std::string_view row) {
    if (table == "#Files") {
      std::size_t last = row.rfind(';');
      Files[numberIn(row.substr(last + 1))] = row.substr(0, last);
      return;
    }
    auto takeNumber = [&] { return numberIn(takeUntil(row, ';')); };
    Value id = takeNumber();
    std::string_view name = takeUntil(row, ';');
    if (table == "#Routines") {
      addFunction(id, name, {takeNumber(), takeNumber()});
    } else if (table == "#Basic blocks") {
      takeNumber(); // Its kind.
      takeNumber(); // Its instructions.
      addBlock(id, name, {takeNumber(), takeNumber()});
    } else {
      throw Error("the table " + excerpt(table) + " is not known");
    }
  }

  void readTables(Source &source) {
    std::string table;
    for (std::string_view line; source.readLine(line);)
      try {
        if (line.starts_with('#'))
          table = line;
        else if (!line.empty())
          addRow(table, line);
      } catch (const Error &error) {
        throw Error(
            fmt::format("line {}: {}", source.lineNumber(), error.what()));
      }
  }

  PerunMetadata Result;
  std::map<Value, std::string> Files;
  /// The paths to fill in at the end, since the files may be listed last.
  std::vector<std::pair<std::string *, Value>> References;
};

} // namespace

PerunMetadata PerunMetadata::read(Source &source) {
  try {
    return MetadataReader().read(source);
  } catch (const Error &error) {
    throw Error(fmt::format("{}: {}", source.name(), error.what()));
  }
}

std::string PerunMetadata::pathBeside(const std::string &trace) {
  std::filesystem::path path = trace;
  if (path.extension() == ".gz" || path.extension() == ".zst")
    path.replace_extension();
  return path.replace_extension().string() + "-metadata.json";
}

} // namespace bough
