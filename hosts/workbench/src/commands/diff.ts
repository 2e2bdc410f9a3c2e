import type { Patch } from '#core';
import { PatchReview } from '#elements';
import { splitWord, type WorkbenchCommand } from './command.js';

const usage = '[loop L] [apply|undo] [N]';

const isPending = ({ status }: Patch): boolean => status === 'pending';
const isApplied = ({ status }: Patch): boolean => status.endsWith('applied');

export const diffCommand: WorkbenchCommand = {
  name: 'diff',
  usage,
  description: "Review the pending patches, apply one at once, or undo one; also a loop's",
  async run(args, { pane, workbench: { loops, backend } }) {
    const [, loopNumber, own = args] = /^\s*loop\s+(\S+)(.*)$/is.exec(args) ?? [];
    const loop = loopNumber === undefined ? undefined : loops.named(loopNumber);
    const { conversation, capabilities } = pane.session.state;
    if (!capabilities.patches) throw new Error('This host cannot apply patches.');
    const { patches } = loop ? await backend.sessions.read(loop.id) : conversation;
    const [word, rest] = splitWord(own.toLowerCase());
    const verb = word === 'apply' || word === 'undo' ? word : undefined;
    const patch = choose(patches, verb, verb ? rest : own.trim());
    const name = `Patch #${patch.number}${loop ? ` of loop ${loop.loop.number}` : ''}`;

    if (verb !== 'undo' && isApplied(patch)) throw new Error(`${name} is applied already.`);
    if (verb === undefined) {
      const session = loop ? loops.sessionOf(loop) : pane.session;
      const isShown = session && PatchReview.open(session, patch.id, { full: true });
      if (loop && !isShown) throw new Error(`${name} can be reviewed from /log ${loopNumber}.`);
      if (!loop) pane.show(undefined);
      return;
    }
    const command = { type: `patch.${verb}`, patchId: patch.id, seen: patch.status } as const;
    await (loop ? loops.dispatch(loop, command) : pane.session.dispatch(command));
    const applied = patch.leftOut?.length ? 'applied, without what you left out' : 'applied';
    pane.show({ title: `${name} was ${verb === 'apply' ? applied : 'undone'}.` });
  },
};

/** The patch with this number. Without one, the oldest that is pending, or the newest to undo. */
function choose(patches: readonly Patch[], verb: string | undefined, text: string): Patch {
  const [, digits] = /^#?(\d+)$/.exec(text) ?? [];
  if (text && !digits) throw new Error(`Use: /diff ${usage}`);
  const [patch, problem] = digits
    ? [patches.find(({ number }) => number === Number(digits)), `There is no patch #${digits}.`]
    : verb === 'undo'
      ? [patches.findLast(isApplied), 'No patch has been applied.']
      : [patches.find(isPending), 'No patch is pending.'];
  if (!patch) throw new Error(problem);
  return patch;
}
