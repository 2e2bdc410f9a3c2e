#!/usr/bin/env node
import { main } from './cli/main.js';

const streams = [process.stdout, process.stderr];
// A reader that has gone, such as `head`, must not take the daemon down with it.
for (const stream of streams) stream.on('error', () => undefined);

const code = await main(process.argv.slice(2));
// Exiting by hand ends what a failed start left open, but would cut off output still in a pipe.
await Promise.all(streams.map((stream) => new Promise((resolve) => stream.write('', resolve))));
process.exit(code);
