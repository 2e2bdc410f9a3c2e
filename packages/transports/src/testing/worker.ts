import { createEngine } from '#core';
import { serveHost } from '../port/serve-host.js';
import { httpRunner } from '../http/http-runner.js';

const fetch = async (_, { body }) =>
  new Response(`Got ${JSON.parse(body).prompt} in ${self.constructor.name}`);

serveHost(createEngine({ runner: httpRunner({ url: '/', fetch }) }), self);
