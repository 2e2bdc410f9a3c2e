import { setTimeout } from 'node:timers/promises';
import type { SessionSummary } from '#core';
import { foldForSearch, type SessionWrite, type Store, type StoreQuery } from '#agent';
import { mayBeWaiting } from '#hub';
import type { Redis } from './connection.js';

// liveturn:sessions    sorted set of ids, by last use
// liveturn:session:ID  hash: summary, title (folded), epoch (the highest written)
// liveturn:log:ID      stream: epoch, seq, event
// liveturn:text:ID     what a search looks through
// liveturn:files:ID    set: the hashes of the files that a session uses
// liveturn:file:HASH   a file's bytes, as base64
// liveturn:uses:HASH   set: the ids of the sessions that use it
// liveturn:owners      hash: session id to daemon id

const createScript = `
local id, summary, updatedAt = unpack(ARGV)
if redis.call('HSETNX', 'liveturn:session:' .. id, 'summary', summary) == 1 then
  redis.call('ZADD', 'liveturn:sessions', updatedAt, id)
end
return redis.call('HGET', 'liveturn:session:' .. id, 'summary')`;

// The first line fails at once on a full server, before anything has been deleted.
const writeScript = `#!lua
local id, daemon, summary, title, updatedAt, text = unpack(ARGV, 1, 6)
local epoch, fromEpoch, fromSeq = tonumber(ARGV[7]), tonumber(ARGV[8]), tonumber(ARGV[9])
local session, log = 'liveturn:session:' .. id, 'liveturn:log:' .. id
if redis.call('HGET', 'liveturn:owners', id) ~= daemon then return 0 end
if tonumber(redis.call('HGET', session, 'epoch') or 0) > epoch then return 0 end
while true do
  local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
  if not last then break end
  local lastEpoch, lastSeq = tonumber(last[2][2]), tonumber(last[2][4])
  if lastEpoch < fromEpoch or (lastEpoch == fromEpoch and lastSeq < fromSeq) then break end
  redis.call('XDEL', log, last[1])
end
for i = 10, #ARGV, 2 do
  redis.call('XADD', log, '*', 'epoch', ARGV[7], 'seq', ARGV[i], 'event', ARGV[i + 1])
end
redis.call('HSET', session, 'summary', summary, 'title', title, 'epoch', ARGV[7])
redis.call('ZADD', 'liveturn:sessions', updatedAt, id)
if text ~= '' then redis.call('APPEND', 'liveturn:text:' .. id, text) end
return 1`;

// A server that evicts keys may have dropped a session that the index still names.
const listScript = `
local search, found = ARGV[3], {}
local ids = redis.call('ZREVRANGE', 'liveturn:sessions', ARGV[1], ARGV[2])
for _, id in ipairs(ids) do
  local summary, title = unpack(redis.call('HMGET', 'liveturn:session:' .. id, 'summary', 'title'))
  if summary and (search == '' or string.find(title or '', search, 1, true)
    or string.find(redis.call('GET', 'liveturn:text:' .. id) or '', search, 1, true)) then
    table.insert(found, summary)
  end
end
return {#ids, found}`;

const removeScript = `
local id = ARGV[1]
for _, hash in ipairs(redis.call('SMEMBERS', 'liveturn:files:' .. id)) do
  redis.call('SREM', 'liveturn:uses:' .. hash, id)
  if redis.call('EXISTS', 'liveturn:uses:' .. hash) == 0 then
    redis.call('UNLINK', 'liveturn:file:' .. hash)
  end
end
redis.call('UNLINK', 'liveturn:files:' .. id)
redis.call('UNLINK', 'liveturn:session:' .. id, 'liveturn:log:' .. id, 'liveturn:text:' .. id)
redis.call('ZREM', 'liveturn:sessions', id)
redis.call('HDEL', 'liveturn:owners', id)`;

const writeFileScript = `#!lua
local id, hash, base64 = unpack(ARGV)
if redis.call('EXISTS', 'liveturn:session:' .. id) == 0 then return end
redis.call('SET', 'liveturn:file:' .. hash, base64, 'NX')
redis.call('SADD', 'liveturn:uses:' .. hash, id)
redis.call('SADD', 'liveturn:files:' .. id, hash)`;

const pageSize = 200;
/** Events reach other daemons before they are stored, so a reader there gives a file time to come. */
const fileWaitsMs = [100, 200, 400, 800, 1600];

/** A store whose writes go through only while `daemonId` owns the session. */
export function redisStore(redis: Redis, daemonId: string): Store {
  async function writeOne({ summary, from, events, searchText }: SessionWrite): Promise<boolean> {
    const { id, title = '', updatedAt } = summary;
    const session = [
      id,
      daemonId,
      JSON.stringify(summary),
      foldForSearch(title),
      updatedAt,
      searchText,
    ];
    const position = [events.at(-1)?.epoch ?? from.epoch, from.epoch, from.seq];
    const entries = events.flatMap((event) => [event.seq, JSON.stringify(event)]);
    return (await redis.script(writeScript, ...session, ...position, ...entries)) === 1;
  }

  async function list({
    search = '',
    loops,
    waiting,
    limit,
    offset,
  }: StoreQuery): Promise<SessionSummary[]> {
    const found: SessionSummary[] = [];
    for (let start = 0; found.length < offset + limit; start += pageSize) {
      const [scanned, page] = await redis.script<[number, string[]]>(
        listScript,
        start,
        start + pageSize - 1,
        search,
      );
      const summaries = page.map((json): SessionSummary => JSON.parse(json));
      const ofKind = summaries.filter(({ loop }) => loops === undefined || loops === !!loop);
      found.push(...(waiting ? ofKind.filter(mayBeWaiting) : ofKind));
      if (scanned < pageSize) break;
    }
    return found.slice(offset, offset + limit);
  }

  async function readFile(id: string, hash: string): Promise<Uint8Array | undefined> {
    for (let tries = 0; !(await redis.call('SISMEMBER', `liveturn:files:${id}`, hash)); tries++) {
      const owner = (await redis.call('HGET', 'liveturn:owners', id)) ?? daemonId;
      if (owner === daemonId || tries === fileWaitsMs.length) return undefined;
      await setTimeout(fileWaitsMs[tries]);
    }
    const base64 = await redis.call<string | null>('GET', `liveturn:file:${hash}`);
    return base64 === null ? undefined : Buffer.from(base64, 'base64');
  }

  return {
    list,
    readFile,
    async writeFiles(files) {
      await Promise.all(
        files.map(({ sessionId, hash, bytes }) =>
          redis.script(writeFileScript, sessionId, hash, Buffer.from(bytes).toString('base64')),
        ),
      );
    },
    create: async (summary) =>
      JSON.parse(
        await redis.script(createScript, summary.id, JSON.stringify(summary), summary.updatedAt),
      ),
    get: async (id) =>
      JSON.parse(await redis.call('HGET', `liveturn:session:${id}`, 'summary')) ?? undefined,
    async readLog(id, position) {
      const start = position ? `(${position}` : '-';
      const entries = await redis.call<[string, string[]][]>(
        'XRANGE',
        `liveturn:log:${id}`,
        start,
        '+',
        'COUNT',
        pageSize,
      );
      const events = entries.map(([, fields]) => JSON.parse(fields.at(-1) as string));
      return { events, next: entries.length === pageSize ? entries.at(-1)?.[0] : undefined };
    },
    async write(writes) {
      const written = await Promise.all(writes.map(writeOne));
      return writes.filter((_, index) => !written[index]).map(({ summary }) => summary.id);
    },
    remove: async (id) => void (await redis.script(removeScript, id)),
    readNote: async (key) =>
      JSON.parse(await redis.call('HGET', 'liveturn:notes', key)) ?? undefined,
    writeNote: async (key, text) =>
      void (await redis.call('HSET', 'liveturn:notes', key, JSON.stringify(text))),
    close: async () => redis.close(),
  };
}
