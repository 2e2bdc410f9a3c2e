import 'liveturn/define/stop-button';
import 'liveturn/define/stream-message';
import 'liveturn/define/tool-row';

const explain = document.querySelector('button')!;
const message = document.querySelector('stream-message')!;
const row = document.querySelector('tool-row')!;
const stop = document.querySelector('stop-button')!;

const answer = `The test expects a **sorted** list, but \`sort()\` compares numbers as text.

\`\`\`js
const sorted = sizes.toSorted((a, b) => a - b);
\`\`\`

With a comparator, 9 comes before 10 again.`;

const pause = () => new Promise((resolve) => setTimeout(resolve, 100));

function setRunning(running: boolean) {
  explain.disabled = message.streaming = stop.active = running;
}

stop.addEventListener('lt-stop', () => setRunning(false));

explain.addEventListener('click', async () => {
  setRunning(true);
  message.text = '';
  row.hidden = false;
  row.tool = { name: 'read', state: 'done', input: { path: 'build.log' }, output: '1 failing' };
  for (const word of answer.split(/(?<=\s)/)) {
    await pause();
    if (!message.streaming) return;
    message.appendText(word);
  }
  setRunning(false);
});
