import type { ApprovalAsk } from '#core';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { object, string, type Fields } from '../../json.js';
import { AcpSession } from './session.js';

const isBareUpdate = (data: Fields): boolean =>
  typeof object(data.update ?? data).sessionUpdate === 'string';

function createDecoder(output: Output): Decoder {
  const session = new AcpSession(output);
  const asks = new Map<unknown, ApprovalAsk>();
  let isRpc = false;
  return {
    read(data) {
      const { id, method, params } = data;
      const result = object(data.result ?? data);
      const { optionId } = object(result.outcome);
      isRpc ||= data.jsonrpc !== undefined;
      if (isBareUpdate(data)) return session.update(data);
      if (method === 'session/update') {
        output.reach('open');
        return session.update(object(params));
      }
      session.result(result);
      if (method === 'session/request_permission') {
        const ask = session.ask(String(id), object(params));
        asks.set(id, ask);
        output.emit({ type: 'ask.opened', ask });
      } else if (result.stopReason) {
        session.stop(result.stopReason);
      } else if (string(optionId)) {
        const chosen = asks.get(id)?.options?.find((option) => option.id === optionId);
        const approved = chosen?.kind.startsWith('allow') ?? false;
        const answer = { optionId: String(optionId), approved };
        output.emit({ type: 'ask.answered', askId: String(id), answer });
      } else {
        return data.jsonrpc !== undefined && !data.error;
      }
      return true;
    },
    // Updates without their JSON-RPC envelope have no response to end them.
    end(isClean) {
      if (isClean && !isRpc) output.reach('over');
    },
  };
}

/** Agent Client Protocol v1: its JSON-RPC messages, or bare session updates. */
export const acp = {
  name: 'acp',
  createDecoder,
} as const satisfies Format;
