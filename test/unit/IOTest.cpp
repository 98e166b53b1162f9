#include "bough/IO.h"
#include "Trees.h"
#include "formats/Sections.h"
#include "support/Text.h"

#include <gtest/gtest.h>

namespace bough::test {
namespace {

using namespace std::string_literals;

TEST(FoldedReader, GivesTheCleanResultHoweverAFileWasSaved) {
  std::string utf16 = "\xff\xfe";
  for (char c : "a;b 1\r\na 2"s)
    utf16 += {c, '\0'};
  for (const std::string &text :
       {"a;b 1\na 2\n"s, "a;b 1\r\na 2"s, "a;b 1\ra 2\r"s,
        "\xef\xbb\xbf"s + "a;b 1\na 2", utf16, "a;b\t1\n\n  a   2  \n"s,
        "# interval: 100\na;b 1.0\na 2.\n"s, "a;b; 1\na 1\na 1e0"s}) {
    Profile profile = parse(text);
    EXPECT_EQ(folded(profile), "a 2, a;b 1") << text;
    EXPECT_TRUE(profile.metadata().warnings.empty()) << text;
  }
}

TEST(FoldedReader, CountsWhatItSkips) {
  Profile profile = parse("My profile\na;b 1\na;c 12ms\na;d 2");
  EXPECT_EQ(folded(profile), "a;b 1, a;d 2");
  EXPECT_EQ(
      *profile.metadata().warnings.begin(),
      "input: skipped 2 lines that could not be read, the first at line 1");
}

TEST(FoldedReader, SplitsAtTheLastBlank) {
  Profile profile = parse("a 1\nthread 123 45\nb 1");
  EXPECT_EQ(profile.self(MetricId(0))[contextAt(profile, "thread 123")], 45);
}

TEST(FoldedReader, DoesNotTakeAPrefixOfANameForTheName) {
  EXPECT_EQ(folded(parse("a;bc;d 1\na;b 2\na;bc 4\nab 8\na 16")),
            "a 16, a;b 2, a;bc 4, a;bc;d 1, ab 8");
}

TEST(Read, SaysWhyItCannot) {
  auto error = [](const std::string &text) {
    return errorOf([&] { parse(text); });
  };
  EXPECT_EQ(error(""), "input: the file is empty");
  EXPECT_EQ(error("# a 1\n\n# b\n"), "input: the file holds only comments");
  EXPECT_TRUE(error("some prose\n").starts_with("input: the format is none"));
  EXPECT_EQ(error("a 99999999999999999999"),
            "input:1: the count does not fit in 64 bits");
  EXPECT_EQ(error("\x1f\x8b\x08"), "input: the gzip data is truncated");
  EXPECT_EQ(error(std::string(limits::NameBytes + 1, 'a') + " 1"),
            "input:1: a name of 1048577 bytes is longer than the limit of "
            "1048576");
  std::string deep;
  for (std::size_t depth = 0; depth <= limits::Depth; ++depth)
    deep += "a;";
  EXPECT_EQ(error(deep + " 1"),
            "input:1: the stack is deeper than the limit of 1000000 frames");
}

/// A profile with something in every column.
Profile sampleOfEveryTable() {
  Builder builder;
  builder.metadata() = {
      {{1'700'000'000'000'000'000,
        5'000'000,
        {"./app", "two words"},
        "host",
        "0123abcd",
        Ending::Signalled,
        9,
        {{"n", "10"}},
        {{"rank", "3"}}}},
      {{"/src/app", "b7f78ff4", true}, {"/lib/libc.so.6", "93ac61ec", false}},
      {"contexts were collapsed"},
      "cpu"};
  ThreadId thread = builder.thread(
      {0, 11, 100, 101, "worker", 22, 33, 4, {{"creator", "100"}}});
  MetricId calls = builder.metric(metrics::Calls),
           cpu = builder.metric(metrics::Cpu);
  FrameId walk = builder.frame({FrameKind::Function, "_ZL4walkv",
                                "/src/app.cpp", 3, "/src/app", false, true});
  FrameId loop = builder.frame({FrameKind::Loop, "", "/src/app.cpp", 5,
                                "/src/app", false, false, walk, "2.1"});
  FrameId sort = builder.frame({.name = "sort", .system = true});
  FrameId libc = builder.frame({FrameKind::Library, "[libc.so.6]"});
  ContextId leaf = builder.stack(std::vector{walk, loop, sort, libc}, thread);
  ContextId top = builder.child(Root, walk, thread),
            inner = builder.child(top, loop);
  builder.add(top, calls, 5'000'000'000);
  builder.add(leaf, cpu, 4'000'000);
  builder.add(Root, cpu, -7);
  builder.addCrossCall(inner, top, calls, 4'999'999'999);
  builder.locate(leaf, {"memcpy.S", 8, "memcpy", "/lib/libc.so.6", UINT64_MAX},
                 cpu, 4'000'000);
  builder.attach({inner, top, "bucket", {"\0\xff", 2}, 6});
  return std::move(builder).finish();
}

// The file must never be written again: it stands for those that users keep.
TEST(Stored, StillReadsVersion1) {
  EXPECT_EQ(load(BOUGH_TEST_INPUTS "/version1.bough"), sampleOfEveryTable());
}

TEST(Stored, NoticesEveryTruncationAndFlippedBit) {
  Profile profile = parse("main;a 1\nmain;b 2");
  std::string bytes = stored(profile);
  for (std::size_t size = 2; size < bytes.size(); ++size)
    EXPECT_TRUE(errorOf([&] {
                  parse(bytes.substr(0, size));
                }).starts_with("input: the profile is truncated"));
  for (char &byte : bytes) {
    byte ^= 4;
    // A few bits of a zstd frame mean nothing.
    errorOf([&] { EXPECT_EQ(parse(bytes), profile); });
    byte ^= 4;
  }
}

TEST(Stored, RefusesANewerVersionAndAHugeSize) {
  std::string newer = stored(Profile()), huge = newer;
  newer[8] = 2;
  EXPECT_EQ(errorOf([&] { parse(newer); }),
            "input: the profile has format version 2, and this Bough reads up "
            "to 1; use a newer Bough");
  huge[17] = 1;
  EXPECT_EQ(errorOf([&] { parse(huge); }),
            "input: the profile is larger than the limit of 4 GiB before "
            "compression");
}

TEST(Stored, SkipsASectionFromALaterReleaseAndSaysSo) {
  SectionWriter later;
  later.put("frames.column", std::vector<std::int64_t>{7});
  Profile profile = parse(seal(unseal(stored(parse("a 1"))) + later.payload()));
  EXPECT_EQ(folded(profile), "a 1");
  EXPECT_EQ(*profile.metadata().warnings.begin(),
            "input: left out what only a newer Bough can read: frames.column");
}

TEST(ReplaceFile, LeavesTheEarlierFileIfWritingFails) {
  std::string path = "replace-file.bough";
  save(parse("a 1"), path);
  EXPECT_EQ(errorOf([&] {
              replaceFile(path, [](std::ostream &out) {
                out << "half" << std::flush;
                throw Error("no room");
              });
            }),
            "no room");
  EXPECT_EQ(folded(load(path)), "a 1");
  std::remove(path.c_str());
}

TEST(Text, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(printable("a\33[1mé\xc2\x9b\xff\n"),
            R"(a\x1b[1mé\xc2\x9b\xff\x0a)");
  EXPECT_EQ(grouped(-123456), "-123,456");
}

} // namespace
} // namespace bough::test
