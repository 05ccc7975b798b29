import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Block, Guided, Move } from '../../../api/guided.ts';
import { printable } from '../../../report/printable.ts';
import { argsText } from '../format.ts';
import { Badge, Section } from '../parts/marks.tsx';
import { Problem, type Task, TaskButton, TaskForm, useTask } from '../parts/task.tsx';
import { Said } from './conversation.tsx';
import { Sentences } from './next-steps.tsx';
import type { Shown } from './shown.ts';

interface Dialog {
  guided: Guided;
  task: Task;
  move(move: Move): Promise<unknown>;
}

function MoveButton({
  task,
  move,
  label,
  made,
  primary,
}: Dialog & { label: string; made: Move; primary?: boolean }): VNode {
  return (
    <TaskButton task={task} work={(): Promise<unknown> => move(made)} primary={primary}>
      {label}
    </TaskButton>
  );
}

function Calls({ block, records, open }: { block: Block; records?: string[]; open: Shown['open'] }): VNode {
  return (
    <div class="quotes">
      {block.calls.map(({ tool, args }, index) => {
        const id = records?.[index];
        return (
          <button
            key={index}
            type="button"
            class="quote"
            disabled={!id}
            onClick={(): void => open(id ? { id } : undefined)}
          >
            {id && <span class="link">{id}</span>}
            <code>{printable(`${tool} ${argsText(args)}`)}</code>
          </button>
        );
      })}
    </div>
  );
}

function Decision({ dialog, block: { id, calls } }: { dialog: Dialog; block: Block }): VNode {
  const [editing, setEditing] = useState(false);
  return (
    <>
      <div class="buttons">
        <MoveButton {...dialog} label="Run once" made={{ action: 'Once', id }} primary />
        <MoveButton {...dialog} label="Always run this" made={{ action: 'Always', id }} />
        <MoveButton {...dialog} label="Run, and keep asking" made={{ action: 'KeepAsking', id }} />
        <button type="button" aria-pressed={editing} onClick={(): void => setEditing(!editing)}>
          Edit
        </button>
        <MoveButton {...dialog} label="Reject" made={{ action: 'Reject', id }} />
      </div>
      {editing && (
        <TaskForm
          task={dialog.task}
          work={(field): Promise<unknown> =>
            dialog.move({ action: 'Edit', id, calls: JSON.parse(field('calls') ?? '[]') })
          }
        >
          <div class="composer editor">
            <textarea name="calls" aria-label="Calls" rows={8} defaultValue={JSON.stringify(calls, undefined, 2)} />
            <button type="submit">Use these calls</button>
          </div>
        </TaskForm>
      )}
    </>
  );
}

function Turn(dialog: Dialog): VNode {
  const { guided, task, move } = dialog;
  const say = (text: string | undefined, choice = 'Ask'): Promise<unknown> =>
    move({ action: choice as Move['action'], text });
  return (
    <TaskForm task={task} work={(field, choice): Promise<unknown> => say(field('text'), choice)}>
      <textarea name="text" aria-label="Your turn" rows={2} required placeholder="A request, a finding, or the cause" />
      <div class="buttons">
        <button type="submit" value="Ask" class={guided.proposal || guided.draft ? undefined : 'primary'}>
          Ask for a step
        </button>
        <button type="submit" value="Note">
          Note as my finding
        </button>
        <button type="submit" value="Done">
          Finish with this cause
        </button>
        {guided.steps.length > 0 && <MoveButton {...dialog} label="Undo a step" made={{ action: 'Undo' }} />}
        <MoveButton {...dialog} label="Abandon" made={{ action: 'Abandon' }} />
      </div>
      {guided.approvals.map(({ id, name }) => (
        <div key={id} class="buttons">
          <small>Runs without asking: {printable(name)}</small>
          <MoveButton {...dialog} label="Revoke" made={{ action: 'Revoke', id }} />
        </div>
      ))}
    </TaskForm>
  );
}

export function GuidedDialog({ spec, status: { guided }, act, open }: Shown): VNode | null {
  const task = useTask();
  if (!guided) return null;
  const { proposal, draft, ended } = guided;
  const behind = guided.handled < (spec.moves?.length ?? 0);
  const dialog: Dialog | undefined =
    act && !ended && !spec.archived
      ? { guided, task: { ...task, busy: task.busy || behind }, move: (move) => act('move', move) }
      : undefined;
  return (
    <>
      {!ended && <Sentences title="State and signals" texts={[...guided.state, ...guided.signals]} />}
      <Section title="Guided steps">
        {guided.steps.map(({ statement = '', block, records }, index) => (
          <Said key={index} by={block ? 'code' : 'person'} text={block ? `Ran ${block.name}` : statement}>
            {block && <Calls block={block} records={records} open={open} />}
          </Said>
        ))}
        {guided.response && <pre class="response">{printable(guided.response)}</pre>}
        {proposal && (
          <Said by="agent" text={`Proposes ${proposal.name}. ${proposal.reason ?? ''}`}>
            {proposal.signals.length > 0 && <small>Because of: {printable(proposal.signals.join('; '))}</small>}
            <Calls block={proposal} open={open} />
            {dialog && <Decision key={proposal.id} dialog={dialog} block={proposal} />}
          </Said>
        )}
        {draft && !ended && (
          <Said by="code" text="This will be saved:">
            <pre>{printable(draft.text)}</pre>
            {dialog && <MoveButton {...dialog} label="Save" made={{ action: 'Save', id: draft.id }} primary />}
          </Said>
        )}
        {ended && <Badge>{guided.procedure ? `${ended}: saved as ${guided.procedure}` : ended}</Badge>}
        <Problem text={task.problem} />
        {dialog && <Turn {...dialog} />}
      </Section>
    </>
  );
}
