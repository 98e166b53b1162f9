#ifndef BOUGH_TOOLS_PAGE_H
#define BOUGH_TOOLS_PAGE_H

/// The HTML of a report, around its data. bundle.mjs writes the definitions.
namespace bough::page {
extern const char BeforeData[];
extern const char AfterData[];
} // namespace bough::page

#endif
