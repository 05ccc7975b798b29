import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PlaybookSpec, Step } from '../../../api/playbook.ts';
import { type GraphEdge, type GraphNode, layOut } from './layout.ts';

const [WIDTH, HEIGHT, COLUMN, ROW] = [210, 44, 266, 54];

function edgePath({ from, to }: GraphEdge): string {
  const [x1, y1] = [from.column * COLUMN + WIDTH, from.row * ROW + HEIGHT / 2];
  const [x2, y2] = [to.column * COLUMN - 1, to.row * ROW + HEIGHT / 2];
  const bend = (COLUMN - WIDTH) * 0.6;
  return `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2 - 7} ${y2}H${x2}m-5 -4l5 4l-5 4`;
}

function StepDetail({ name, step }: { name: string; step: Step }): VNode {
  const { description, calls = [], next = [], conclude } = step;
  const lines = [
    ...calls.map(({ tool, args }) => ['calls', `${tool} ${JSON.stringify(args ?? {})}`]),
    ...next.map(({ when, ask, goto, playbook }) => [
      `→ ${goto ?? `playbook ${playbook}`}`,
      [when, ask && `ask a model: ${ask}`].filter(Boolean).join(', and ') || 'otherwise',
    ]),
    ...(conclude ? [[`${next.length > 0 ? 'else ' : ''}${conclude.category}`, conclude.statement]] : []),
  ];
  return (
    <div class="step-detail">
      <p>
        <b>{name}</b> {description}
      </p>
      <dl>
        {lines.map(([term, text], index) => (
          <div key={index}>
            <dt>{term}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** `path` is the steps that a run took. */
export function PlaybookGraph({ spec, path }: { spec: PlaybookSpec; path?: string[] }): VNode {
  const [chosen, setChosen] = useState(path ? undefined : spec.entrypoint);
  const { nodes, edges } = layOut(spec);
  const taken = path?.map((step) => step.replace(/\/.*/, '/')) ?? [];
  const isTaken = ({ from, to }: GraphEdge): boolean =>
    taken.some((id, index) => id === from.id && taken[index + 1] === to.id);
  const width = Math.max(0, ...nodes.map(({ column }) => column)) * COLUMN + WIDTH;
  const height = Math.max(0, ...nodes.map(({ row }) => row)) * ROW + HEIGHT;
  const box = ({ id, column, row }: GraphNode): VNode => {
    const step = spec.steps?.[id];
    const ends = step?.conclude && !step.next;
    return (
      <button
        key={id}
        type="button"
        class={`step ${ends ? 'ends' : ''} ${taken.includes(id) ? 'taken' : ''}`}
        style={{ left: `${column * COLUMN}px`, top: `${row * ROW}px`, width: `${WIDTH}px`, height: `${HEIGHT}px` }}
        aria-pressed={id === chosen}
        onClick={(): void => setChosen(id === chosen ? undefined : id)}
      >
        <b>{id.replace(/\/$/, '')}</b>
        <small>{step ? ((ends ? undefined : step.description) ?? step.conclude?.category) : 'another playbook'}</small>
      </button>
    );
  };
  const step = chosen && spec.steps?.[chosen];
  return (
    <>
      <div class="graph-frame">
        <div class={`graph ${path ? 'walked' : ''}`} style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            {edges.map((edge, index) => (
              <path
                key={index}
                d={edgePath(edge)}
                class={`${isTaken(edge) ? 'taken' : ''} ${edge.asks ? 'asks' : ''}`}
              />
            ))}
          </svg>
          {nodes.map(box)}
        </div>
      </div>
      {chosen && step && <StepDetail name={chosen} step={step} />}
    </>
  );
}
