// node stopwatch.mjs PAGE VIEW...: the seconds from opening a report at each view
// until that is drawn, as the median of three.

import { launch, Report } from "./browser.mjs";

const [file, ...views] = process.argv.slice(2);
const browser = await launch();
for (const view of views) {
  const times = [];
  while (times.length < 3) {
    const report = await Report.open(browser, file, `#view=${view}`);
    const mark = await report.page.waitForFunction(
      () => performance.getEntriesByName("drawn")[0]?.startTime,
    );
    times.push((await mark.jsonValue()) / 1000);
    await report.close();
  }
  console.log(`  ${view.padEnd(8)} ${times.sort((a, b) => a - b)[1].toFixed(2)} s`);
}
await browser.close();
