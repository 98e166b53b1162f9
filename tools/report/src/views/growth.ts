import type { Curve, Growth } from "../data";
import { h, hint, missing, svg } from "../dom";
import { counted, decimal, grouped, quantity } from "../format";
import { optionalPart } from "../parts";
import { pathLabels, pathsIn } from "../paths";
import { isSought, type View } from "../scene";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [380, 170, 104, 24, 10, 38];

/** The measured points, on linear axes from zero, where growth looks like growth. */
function chart({ sizes, parameter }: Growth, { values, metric, unit }: Curve): SVGElement {
  const [largest, highest] = [sizes[sizes.length - 1], Math.max(...values, 1)];
  const x = (size: number) => LEFT + ((WIDTH - LEFT - RIGHT) * size) / largest;
  const y = (value: number) => HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * value) / highest;
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "chart" },
    svg("path", { class: "axis", d: `M${LEFT},${TOP}V${y(0)}H${x(largest)}` }),
    [0, highest].map((value) =>
      svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, quantity(value, unit)),
    ),
    [0, largest / 2, largest].map((size) =>
      svg("text", { x: x(size), y: y(0) + 14, "text-anchor": "middle" }, decimal(size)),
    ),
    svg("text", { class: "label", x: x(largest / 2), y: HEIGHT - 6 }, parameter),
    svg(
      "text",
      { class: "label", transform: `translate(12,${y(highest / 2)}) rotate(-90)` },
      metric,
    ),
    svg("polyline", { points: sizes.map((size, i) => `${x(size)},${y(values[i])}`).join(" ") }),
    sizes.map((size, i) =>
      svg(
        "circle",
        { cx: x(size), cy: y(values[i]), r: 3.5, "data-value": values[i] },
        svg("title", {}, `${parameter} = ${size}: ${quantity(values[i], unit)}`),
      ),
    ),
  );
}

export const growth: View = {
  id: "growth",
  title: "Growth",
  key: "g",
  switches: ["search"],
  needs: "growth",
  names: async () => (await optionalPart<Growth>("growth"))?.frames.map(({ name }) => name),
  async render(scene) {
    const data = await optionalPart<Growth>("growth");
    if (!data)
      return missing(
        "To see what grows faster than the input, record at three sizes or more:",
        "for n in 100 300 1000 3000; do bough record --param n=$n -o $n.bough -- ./app $n; done\nbough report 100.bough 300.bough 1000.bough 3000.bough",
      );
    const paths = pathsIn<Curve>(scene.links, data.frames);
    const curves = data.curves.filter((curve) => isSought(scene, ...paths.pathOf(curve)));
    const labels = pathLabels(curves, paths);
    const card = (curve: Curve) =>
      h(
        "figure",
        {},
        h(
          "figcaption",
          {},
          h("b", {}, curve.growth.replace("^2", "²").replace("^3", "³")),
          h(
            "span",
            { class: "place" },
            `fit ${curve.quality.toFixed(3)}`,
            !curve.begins && ", follows a caller",
          ),
          labels.get(curve),
        ),
        chart(data, curve),
      );
    return [
      hint(
        `${grouped(data.growing)} of ${counted(data.contexts, "context")} grow with ${data.parameter}, at ${data.sizes.length} sizes.`,
        data.growing > data.curves.length &&
          ` These are the ${data.curves.length} that grow fastest.`,
      ),
      h("div", { class: "cards", id: "curves" }, curves.map(card)),
    ];
  },
};
