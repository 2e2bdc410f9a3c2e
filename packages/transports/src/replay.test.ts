import { describe, it } from 'node:test';
import { expect } from 'chai';
import { Subject, from } from 'rxjs';
import { record, replay } from '#sources';
import { ownEvents } from '#protocols/testing/samples.js';
import { read } from '#protocols/testing/streams.js';

describe('record and replay', () => {
  it('plays with the original timing, scaled by the speed', (test) => {
    test.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
    const source = new Subject();
    let recording;
    source.pipe(record((saved) => (recording = JSON.parse(JSON.stringify(saved))))).subscribe();
    for (const [index, wait] of [0, 100, 300].entries()) {
      test.mock.timers.tick(wait);
      source.next(ownEvents[index]);
    }
    source.complete();

    const played = [];
    const start = Date.now();
    replay(recording, { speed: 2 }).subscribe((event) => played.push([Date.now() - start, event]));
    for (let tick = 0; tick < 30; tick++) test.mock.timers.tick(10);
    expect(played).to.deep.equal([0, 50, 200].map((at, index) => [at, ownEvents[index]]));
  });

  it('plays one event for each step', () => {
    const steps = new Subject();
    const played = [];
    replay(ownEvents, { steps }).subscribe((event) => played.push(event));
    steps.next();
    steps.next();
    expect(played).to.deep.equal(ownEvents.slice(0, 2));
  });

  it('makes a file that decode reads', async () => {
    let file;
    from(ownEvents)
      .pipe(record((saved) => (file = JSON.stringify(saved))))
      .subscribe();
    expect((await read(file)).text).to.equal('Héllo 🌍');
  });

  it('refuses a version that it does not know', () => {
    expect(() => replay({ liveturn: 2, entries: [] })).to.throw(/version 2/);
  });
});
