import { graphlib, layout, type GraphEdge } from "@dagrejs/dagre";
import { href } from "../address";
import { choices, h, hint, legend, svg, type Child } from "../dom";
import { clipped, counted, grouped, quantity, share, spellings } from "../format";
import { isScope } from "../frames";
import { isSought, type Scene, type View } from "../scene";

const SIZES = ["12", "24", "48", "96"];
const CHARACTER_WIDTH = 7.3;

/**
 * A third of the room is for what is sought, and a third for the functions with the most
 * self cost. Then come the critical path, as far as there is room, and those with the
 * most inclusive cost.
 */
function chooseNodes(scene: Scene, count: number): Set<number> {
  const {
    slice: { frames, flat, graph },
    column,
    search,
  } = scene;
  const { self, inclusive } = flat.costs[column];
  const heaviest = (costs: number[]) =>
    [...frames.keys()]
      .filter((row) => !isScope(frames[row]) && frames[row].kind !== "placeholder" && costs[row])
      .sort((a, b) => costs[b] - costs[a]);
  const { criticalPath } = graph.costs[column];
  const sought = search ? heaviest(inclusive).filter((row) => isSought(scene, frames[row])) : [];
  const wanted = [
    ...sought.slice(0, count / 3),
    ...heaviest(self).slice(0, count / 3),
    ...criticalPath,
    ...heaviest(inclusive),
  ];
  const chosen = new Set([...new Set(wanted)].slice(0, count));
  return new Set([...criticalPath.filter((row) => chosen.has(row)), ...chosen]);
}

/** Layout slows with edges: each node keeps its heaviest caller, and few more. */
function chooseEdges(
  { slice: { graph }, column }: Scene,
  nodes: Set<number>,
  isCritical: (edge: number) => boolean,
) {
  const { inclusive } = graph.costs[column];
  const all = [...graph.caller.keys()]
    .filter((edge) => nodes.has(graph.caller[edge]) && nodes.has(graph.callee[edge]))
    .sort((a, b) => inclusive[b] - inclusive[a] || graph.calls[b] - graph.calls[a]);
  const reached = new Set<number>();
  const edges = all.filter((edge, rank) => {
    const isFirst = !reached.has(graph.callee[edge]);
    reached.add(graph.callee[edge]);
    return isFirst || rank < 1.4 * nodes.size || isCritical(edge);
  });
  return { edges, omitted: all.length - edges.length };
}

function curve(points: GraphEdge["points"]): string {
  const steps = points.slice(1, -1).map(({ x, y }, i) => {
    const next = points[i + 2];
    return i + 3 === points.length
      ? `Q${x},${y} ${next.x},${next.y}`
      : `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0].x},${points[0].y}${steps.join("")}`;
}

function arrowhead(id: string): SVGElement {
  const shape = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 10, markerHeight: 10 };
  return svg(
    "marker",
    { id, ...shape, markerUnits: "userSpaceOnUse", orient: "auto" },
    svg("path", { d: "M0,0L8,4L0,8z" }),
  );
}

function drawing(scene: Scene, nodes: Set<number>): { picture: SVGElement; omitted: number } {
  const {
    slice: { frames, flat, graph },
    metric,
    column,
  } = scene;
  const { self, inclusive } = flat.costs[column];
  const { criticalPath, inclusive: edgeCost } = graph.costs[column];
  const step = new Map(criticalPath.map((row, i) => [row, i]));
  const isCritical = (edge: number) =>
    step.get(graph.callee[edge]) === (step.get(graph.caller[edge]) ?? NaN) + 1;
  const { edges, omitted } = chooseEdges(scene, nodes, isCritical);

  const nameOf = (row: number) => clipped(spellings(frames[row].name).slice(-2)[0], 32);
  const costOf = (row: number) =>
    `${share(inclusive[row], metric.total)} · self ${share(self[row], metric.total)}`;
  const labelOf = (edge: number) =>
    graph.calls[edge] ? `${grouped(graph.calls[edge])}×` : quantity(edgeCost[edge], metric.unit);

  const plan = new graphlib.Graph().setGraph({
    nodesep: 14,
    edgesep: 8,
    ranksep: 44,
    marginx: 8,
    marginy: 8,
  });
  for (const row of nodes)
    plan.setNode(String(row), {
      width: CHARACTER_WIDTH * Math.max(nameOf(row).length, 17) + 16,
      height: 40,
    });
  const endsOf = (edge: number) => ({
    v: String(graph.caller[edge]),
    w: String(graph.callee[edge]),
  });
  for (const edge of edges)
    plan.setEdge(endsOf(edge), {
      width: 6.5 * labelOf(edge).length,
      height: 12,
      labelpos: "c",
      weight: isCritical(edge) ? 8 : 1,
    });
  layout(plan);

  const drawEdge = (edge: number) => {
    const { points, x, y } = plan.edge(endsOf(edge)) as GraphEdge & { x: number; y: number };
    const weight = 1 + 3 * Math.min(1, Math.abs(edgeCost[edge] / metric.total) || 0);
    return svg(
      "g",
      { class: isCritical(edge) ? "edge critical" : "edge" },
      svg("title", {}, quantity(edgeCost[edge], metric.unit)),
      svg("path", {
        d: curve(points),
        "stroke-width": weight,
        "marker-end": `url(#${isCritical(edge) ? "critical-" : ""}arrow)`,
      }),
      svg("text", { x, y: y + 4 }, labelOf(edge)),
    );
  };
  const drawNode = (row: number) => {
    const { x, y, width, height } = plan.node(String(row));
    const box = { x: x - width / 2, y: y - height / 2, width, height, rx: 5 };
    return svg(
      "a",
      {
        "data-reveal": step.get(row) === 0,
        href: href({ view: "callers", function: frames[row].name }),
        class: `node${step.has(row) ? " critical" : ""}${isSought(scene, frames[row]) ? "" : " faded"}`,
      },
      svg("title", {}, frames[row].name),
      svg("rect", box),
      svg("rect", {
        ...box,
        class: "heat",
        "fill-opacity": Math.min(1, Math.sqrt(2 * Math.abs(self[row] / metric.total)) || 0),
      }),
      svg("text", { x, y: y - 3 }, nameOf(row)),
      svg("text", { x, y: y + 12, class: "small" }, costOf(row)),
    );
  };
  const { width = 0, height = 0 } = plan.graph();
  const picture = svg(
    "svg",
    { id: "graph", viewBox: `0 0 ${width} ${height}`, width, style: `min-width:${0.75 * width}px` },
    svg("defs", {}, arrowhead("arrow"), arrowhead("critical-arrow")),
    edges.map(drawEdge),
    [...nodes].map(drawNode),
  );
  return { picture, omitted };
}

export const graph: View = {
  id: "graph",
  title: "Call graph",
  key: "6",
  switches: ["metric", "thread or tag", "system", "search"],
  render(scene): Child {
    const size = SIZES.find((count) => count === scene.state.nodes) ?? "24";
    const nodes = chooseNodes(scene, Number(size));
    if (nodes.size === 0) return hint("No function has any cost.");
    const { picture, omitted } = drawing(scene, nodes);
    return [
      h(
        "div",
        { class: "toolbar" },
        choices(
          size,
          SIZES.map((nodes) => [nodes, { nodes }]),
        ),
        hint(
          `The ${counted(nodes.size, "function")} with the most self or inclusive cost`,
          scene.search && ", or that match",
          omitted > 0 && `, without ${counted(omitted, "light edge")}`,
        ),
        legend([
          ["critical", "critical path"],
          ["function", "self cost"],
        ]),
      ),
      h("div", { class: "drawing", tabindex: 0, "data-scroller": true }, picture),
    ];
  },
};
