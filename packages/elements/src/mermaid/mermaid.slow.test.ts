import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import { end, feed, live, whole } from '../components/stream-message/testing/messages.js';
import { all, one, painted, press, textOf, until } from '../testing/dom.js';
import { isOnScreen } from '../testing/on-screen.js';
import './register.js';

const fence = (source: string) => `\`\`\`mermaid\n${source}\n\`\`\`\n`;
const flow = 'flowchart LR\n  A[Browser] --> B[Daemon]';
const requests = () => performance.getEntriesByType('resource').map(({ name }) => name);
const pictureOf = (message: Element) => until(() => one<SVGSVGElement>(message, '.view > svg'));
const failureOf = async (message: Element) => textOf(await until(() => one(message, '.failure')));

performance.setResourceTimingBufferSize(10_000);

describe('liveturn/mermaid', () => {
  it('shows the source until the fence closes, and only then loads the library and draws', async () => {
    const message = await live('');
    await feed(message, `\`\`\`mermaid\n${flow}\n`, [5]);
    await until(() => one(message, 'code-block') && isOnScreen('A[Browser] --> B[Daemon]'));
    expect(requests().filter((name) => /node_modules\/@?mermaid/.test(name))).to.eql([]);

    await feed(message, '```\n\nMore', [2]);
    const picture = await pictureOf(message);
    expect([isOnScreen('Browser', picture), isOnScreen('A[Browser]')]).to.eql([true, false]);
    await end(message);
    expect(await pictureOf(message)).to.equal(picture);

    await press(message, 'Show source');
    expect(isOnScreen('A[Browser]')).to.equal(true);
  });

  it('draws several kinds in one message, and passes an accessibility audit', async () => {
    await import('axe-core/axe.min.js');
    const kinds = [
      `${flow}\n  click A "/away"`,
      'sequenceDiagram\n  A->>B: hello',
      'pie\n  "a": 1\n  "b": 2',
      'classDiagram\n  A <|-- B',
      'stateDiagram-v2\n  [*] --> Idle',
      'erDiagram\n  A ||--o{ B : has',
    ];
    const message = await whole([...kinds, 'nonsense'].map(fence).join('\n'));
    await until(() => all(message, '.view > svg').length === kinds.length);
    await failureOf(message);
    const { violations } = await window.axe.run(message);
    expect(violations.map(({ id }) => id)).to.eql([]);
  });

  it('keeps the source of a faulty diagram, names the cause, and draws it once mended', async () => {
    const message = await whole(fence('flowchart LR\n  A -->'));
    expect(await failureOf(message)).to.match(/could not be drawn.*line 2/);
    expect(isOnScreen('A -->')).to.equal(true);
    message.text = fence(flow);
    await pictureOf(message);
    expect(all(message, '.failure')).to.eql([]);
  });

  it('refuses a diagram beyond the limits of the library', async () => {
    const message = await whole(fence(`flowchart LR\n${'  A --> B\n'.repeat(6000)}`));
    expect(await failureOf(message)).to.match(/50,?000/);
  });

  it('follows the theme, whichever the diagram asks for, also after being hidden', async () => {
    const message = await whole(fence(`%%{init: {"theme": "dark"}}%%\n${flow}`));
    await pictureOf(message);
    const isDark = () =>
      Number(/\d+/.exec(getComputedStyle(one(message, '.view text')).fill)![0]) > 128;
    expect(isDark()).to.equal(false);
    message.style.colorScheme = 'dark';
    await until(isDark);
    message.hidden = true;
    await painted();
    message.style.colorScheme = 'light';
    await painted();
    message.hidden = false;
    await until(() => !isDark());
  });

  it('zooms by its buttons and by keys, within the width of the message', async () => {
    const message = await whole(fence(flow));
    message.style.width = '240px';
    const picture = await pictureOf(message);
    const fitted = picture.getBoundingClientRect().width;
    const zoom = () => Math.round((10 * picture.getBoundingClientRect().width) / fitted) / 10;
    expect(fitted).to.be.within(200, 240);
    await press(message, 'Zoom in');
    await press(message, 'Zoom in');
    expect([zoom(), message.scrollWidth]).to.eql([2, 240]);
    expect(one(message, '.view').scrollLeft).to.be.closeTo(fitted / 2, 15);
    await press(message, 'Reset zoom from 200%');
    expect(zoom()).to.equal(1);
    one(message, '.view').focus();
    await sendKeys({ type: '--' });
    expect(zoom()).to.equal(0.5);
    await sendKeys({ type: '0+' });
    expect(zoom()).to.equal(1.4);
  });

  it('fetches nothing, runs nothing and links nowhere, whatever the diagram says', async () => {
    const leak = `${location.origin}/leak`;
    const loose = '%%{init: {"securityLevel": "loose", "htmlLabels": true}}%%';
    const sources = [
      `flowchart LR\n  A@{ img: "${leak}-node.png", label: "a" }`,
      `${loose}\nflowchart LR\n  A["<img src='${leak}-label' onerror='window.ran=1'>"]`,
      `${loose}\nflowchart LR\n  A --> B\n  click A "javascript:window.ran=1"\n  click B "${leak}"`,
      `%%{init: {"themeCSS": "*{fill:url(${leak}-css)}", "fontFamily": "a;mask:url(${leak})"}}%%\n${flow}`,
      `sequenceDiagram\n  participant A\n  properties A: {"icon": "${leak}-icon"}\n  A->>A: hi`,
      `stateDiagram-v2\n  A --> B\n  classDef c fill:url(${leak}-fill)\n  class A c`,
    ];
    const message = await whole(sources.map(fence).join('\n'));
    await until(() => all(message, '.view > svg, .failure').length === sources.length);
    await fetch(`${location.origin}/package.json`);
    expect(all(message, '.view image')).not.to.be.empty;
    const attributes = all(message, '.view *').flatMap((element) => [...element.attributes]);
    expect(attributes.filter(({ value }) => /\/leak|javascript:/.test(value))).to.eql([]);
    expect(requests().filter((name) => name.includes('/leak'))).to.eql([]);
    expect(window.ran).to.equal(undefined);
  });
});
