// What the flame graph and the tree share: either order of the contexts.

import { ANOTHER_TREE } from "../address";
import type { CostTree } from "../data";
import { choices, hint, link, type Child } from "../dom";
import { share } from "../format";
import { isScope, prunedHint } from "../frames";
import { part } from "../parts";
import type { Scene } from "../scene";

export function isBottomUp(scene: Scene): boolean {
  return scene.state.order === "bottom-up";
}

export async function orderedTree(scene: Scene): Promise<CostTree | undefined> {
  const { slice, suffix } = scene;
  return slice.tree && isBottomUp(scene) ? part<CostTree>(`bottom-up/${suffix}`) : slice.tree;
}

/** Points the way if much of the cost lies where the page does not look. */
export function collapsedHint({
  slice: { frames, flat },
  column,
  metric,
  system,
  index,
}: Scene): Child {
  if (system !== "collapse" || index.systems.length === 1) return false;
  const { self } = flat.costs[column];
  const inside = frames.reduce(
    (sum, frame, row) => sum + (frame.system && !isScope(frame) ? self[row] : 0),
    0,
  );
  const text =
    metric.name === "calls"
      ? "Calls among system headers are left out. "
      : inside > 0 &&
        inside >= metric.total / 4 &&
        `${share(inside, metric.total)} is inside system headers. `;
  return text && hint(text, link({ system: "show", ...ANOTHER_TREE }, "Show their frames"));
}

export function orderSwitch(scene: Scene, data: CostTree): Child {
  return [
    choices(isBottomUp(scene) ? "Bottom-up" : "Top-down", [
      ["Top-down", { order: "", ...ANOTHER_TREE }],
      ["Bottom-up", { order: "bottom-up", ...ANOTHER_TREE }],
    ]),
    prunedHint(data.omitted, isBottomUp(scene) ? "subtree" : "context"),
    collapsedHint(scene),
  ];
}
