// Keeps data of its own in a profile: a histogram of request sizes on each
// context, and the call sites on each edge.
//
//   custom-data write FILE SIZE...    one request of each size
//   custom-data show FILE
//
// In between, `bough merge` and `bough prune` carry the data along, although
// they know nothing of it.

#include <bough/Builder.h>
#include <bough/IO.h>

#include <bit>
#include <iostream>

static bough::Profile serveRequests(std::span<char *> sizes) {
  bough::Builder builder;
  bough::MetricId calls = builder.metric(bough::metrics::Calls);
  bough::ContextId serve =
      builder.child(bough::Root, builder.function("serve"));
  bough::ContextId parse = builder.child(serve, builder.function("parse"));
  builder.add(serve, calls, 1);
  for (const char *text : sizes) {
    unsigned long size = std::stoul(text);
    builder.add(parse, calls, 1);
    // Equal bytes add up their weights, so each bucket is stored once.
    builder.attach({.context = parse,
                    .name = "size up to",
                    .bytes = std::to_string(std::bit_ceil(size))});
    builder.attach({.context = parse,
                    .caller = serve,
                    .name = "site",
                    .bytes = size < 100 ? "serve.c:10" : "serve.c:20"});
  }
  return std::move(builder).finish();
}

static void show(const bough::Profile &profile) {
  for (bough::ContextId context : profile.contexts())
    for (const bough::Attachment &data : profile.attachments(context)) {
      if (data.caller)
        std::cout << profile.frame(data.caller).name << " -> ";
      std::cout << profile.frame(context).name << ": " << data.name << ' '
                << data.bytes << " x" << data.weight << '\n';
    }
}

int main(int argc, char **argv) try {
  std::string_view action = argc > 2 ? argv[1] : "";
  if (action == "write")
    bough::save(serveRequests({argv + 3, argv + argc}), argv[2]);
  else if (action == "show")
    show(bough::load(argv[2]));
  else
    throw bough::Error("usage: custom-data write FILE SIZE... | show FILE");
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
