import type { Curve, Growth } from "../data";
import { h, hint, missing, svg } from "../dom";
import { counted, grouped, quantity } from "../format";
import { pathLabel } from "../frames";
import { optionalPart } from "../parts";
import { isSought, type View } from "../scene";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [380, 150, 96, 24, 10, 22];

/** The measured points, on linear axes from zero, where growth looks like growth. */
function chart({ sizes, parameter }: Growth, { values, unit }: Curve): SVGElement {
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
    svg("text", { x: WIDTH - 2, y: HEIGHT - 5, "text-anchor": "end" }, `${parameter} = ${largest}`),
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
  async render(scene) {
    const data = await optionalPart<Growth>("growth");
    if (!data)
      return missing(
        "To see what grows faster than the input, record at three sizes or more:",
        "for n in 100 300 1000 3000; do bough record --param n=$n -o $n.bough -- ./app $n; done\nbough report 100.bough 300.bough 1000.bough 3000.bough",
      );
    const pathOf = (curve: Curve) => curve.path.map((frame) => data.frames[frame]);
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
            `${curve.metric}, fit ${curve.quality.toFixed(3)}`,
            !curve.begins && ", follows a caller",
          ),
          h("p", {}, pathLabel(pathOf(curve))),
        ),
        chart(data, curve),
      );
    return [
      hint(
        `${grouped(data.growing)} of ${counted(data.contexts, "context")} grow with ${data.parameter}, at ${data.sizes.length} sizes.`,
        data.growing > data.curves.length &&
          ` These are the ${data.curves.length} that grow fastest.`,
      ),
      h(
        "div",
        { class: "cards", id: "curves" },
        data.curves.filter((curve) => isSought(scene, ...pathOf(curve))).map(card),
      ),
    ];
  },
};
