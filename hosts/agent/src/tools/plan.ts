import * as v from 'valibot';
import { defineTool, type Tool } from './tool.js';

const entry = v.object({
  text: v.string(),
  status: v.picklist(['pending', 'in-progress', 'done']),
});

export function planTool(): Tool {
  return defineTool(v.object({ entries: v.pipe(v.array(entry), v.maxLength(100)) }), {
    name: 'plan',
    kind: 'think',
    description:
      'Shows the user your plan as a checklist. Call it with the whole list whenever it changes.',
    run({ entries }, { emit, callId }) {
      const progress = `${entries.filter(({ status }) => status === 'done').length} of ${entries.length} done`;
      emit({ type: 'plan', entries });
      emit({ type: 'tool.update', callId, title: `Plan: ${progress}` });
      return progress;
    },
  });
}
