import type { PlaybookSpec } from '../../../api/playbook.ts';

export interface GraphNode {
  /** A step's name, or `name/` for a playbook that is handed over to. */
  id: string;
  column: number;
  row: number;
}

export interface GraphEdge {
  from: GraphNode;
  to: GraphNode;
  /** A model decides whether it is taken. */
  asks: boolean;
}

/** A tree from the entrypoint, left to right. A step stands level with the first step that it leads to. */
export function layOut({ entrypoint, steps = {} }: PlaybookSpec): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const branchesOf = (id: string): { target: string; asks: boolean }[] =>
    (steps[id]?.next ?? []).map(({ goto, playbook, ask }) => ({ target: goto ?? `${playbook}/`, asks: !!ask }));
  const nodes = new Map<string, GraphNode>();
  let row = 0;
  const place = (id: string, column: number): void => {
    nodes.set(id, { id, column, row });
    const own = row;
    for (const { target } of branchesOf(id)) if (!nodes.has(target)) place(target, column + 1);
    if (row === own) row++;
  };
  for (const id of [entrypoint ?? [], Object.keys(steps)].flat()) if (!nodes.has(id)) place(id, 0);
  const edges = [...nodes.values()].flatMap((from) =>
    branchesOf(from.id).map(({ target, asks }) => ({ from, to: nodes.get(target) ?? from, asks })),
  );
  return { nodes: [...nodes.values()], edges };
}
