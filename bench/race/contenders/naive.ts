// Parses, highlights, sanitises and replaces everything: at most once per frame, its best case.
import DOMPurify from 'dompurify';
import hljs from 'highlight.js/lib/core';
import javascript from 'highlight.js/lib/languages/javascript';
import python from 'highlight.js/lib/languages/python';
import 'highlight.js/styles/github.css';
import { Marked } from 'marked';
import type { Renderer } from '../contender.js';

hljs.registerLanguage('javascript', javascript);
hljs.registerLanguage('python', python);
const marked = new Marked({
  renderer: {
    code: ({ text, lang }) =>
      lang && hljs.getLanguage(lang)
        ? `<pre><code class="hljs">${hljs.highlight(text, { language: lang }).value}</code></pre>`
        : false,
  },
});

export function mount(container: HTMLElement): Renderer {
  let text = '';
  let frame = 0;
  const render = (): void => {
    frame = 0;
    container.innerHTML = DOMPurify.sanitize(marked.parse(text, { async: false }));
  };
  return {
    append(delta) {
      text += delta;
      frame ||= requestAnimationFrame(render);
    },
    end() {},
  };
}
