// The limit: unparsed, unstyled text, arranged so that the browser never revisits what is finished.
import type { Renderer } from '../contender.js';

const LINES_PER_GROUP = 40;

export function mount(container: HTMLElement): Renderer {
  container.style.whiteSpace = 'pre-wrap';
  let group: HTMLElement | undefined;
  const newLine = (): Text => {
    if (!group || group.childElementCount === LINES_PER_GROUP) {
      if (group) group.style.contain = 'content';
      group = container.appendChild(document.createElement('div'));
    }
    return group.appendChild(document.createElement('div')).appendChild(new Text());
  };
  let line = newLine();
  return {
    append(delta) {
      delta.split('\n').forEach((part, i) => (i ? (line = newLine()) : line).appendData(part));
    },
    end() {},
  };
}
