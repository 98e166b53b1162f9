// node stopwatch.mjs PAGE VIEW...: the seconds from opening a report at each view
// until that is drawn, and the CPU time of the tab's process, which a busy machine
// distorts less. Each is the median of three.

import { launch, Report } from "./browser.mjs";

async function time(browser, file, view) {
  const report = await Report.open(browser, file, `#view=${view}`);
  const { page } = report;
  const mark = await page.waitForFunction(
    () => performance.getEntriesByName("drawn")[0]?.startTime,
  );
  const elapsed = (await mark.jsonValue()) / 1000;
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const { metrics } = await session.send("Performance.getMetrics");
  await report.close();
  return { elapsed, cpu: metrics.find(({ name }) => name === "ProcessTime").value };
}

const [file, ...views] = process.argv.slice(2);
const browser = await launch();
for (const view of views) {
  const times = [];
  while (times.length < 3) times.push(await time(browser, file, view));
  const median = (key) => times.sort((a, b) => a[key] - b[key])[1][key].toFixed(2);
  console.log(`  ${view.padEnd(8)} ${median("elapsed")} s, ${median("cpu")} s of CPU`);
}
await browser.close();
