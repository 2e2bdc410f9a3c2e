// What each provider refuses, from its SDK's types and from its users' reports. A rule gives the
// provider's error, or nothing if the request is fine. No live API stands behind these.
import { createHash } from 'node:crypto';
import { anthropicObjection, chatObjection } from './model-rules.js';

export const hash = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex');
export const tokensIn = (value) => Math.ceil((JSON.stringify(value) ?? '').length / 4);

/** An image whose bytes begin with `BAD` is damaged, and one that begins with `BIG` is oversized. */
export const image = (name: string, bytes = `fine ${name}`) => ({
  name,
  mediaType: 'image/png',
  url: `data:image/png;base64,${btoa(bytes)}`,
});
const holds = (value, start: string) =>
  new RegExp(`[",]${btoa(start)}`).test(JSON.stringify(value));
const strayField = (object, known: string) =>
  Object.keys(object).find((field) => !known.split(' ').includes(field));

const openaiError = (message, code = null, status = 400) => ({
  status,
  body: { error: { message, type: 'invalid_request_error', param: null, code } },
});
const anthropicError = (message, type = 'invalid_request_error', status = 400) => ({
  status,
  body: { type: 'error', error: { type, message } },
});
const geminiError = (message, status = 400) => ({
  status,
  body: [
    { error: { code: status, message, status: status === 404 ? 'NOT_FOUND' : 'INVALID_ARGUMENT' } },
  ],
});
const mistralError = (message, status = 400) => ({
  status,
  body: { object: 'error', message, type: 'invalid_request_error', param: null, code: null },
});
const routerError = (inner, status = 400) => ({
  status,
  body: {
    error: {
      message: 'Provider returned error',
      code: status,
      metadata: { raw: JSON.stringify({ error: { message: inner } }) },
    },
  },
});

/** What a thinking block at this place in the messages is bound to. */
export const signatureAt = ({ model, system, tools, messages }, index: number, thinking: string) =>
  hash([model, system, tools, messages.slice(0, index), thinking]);

function anthropicRules(body) {
  if (/\\ud[89a-f]/.test(JSON.stringify(body)))
    return anthropicError('The request body is not valid JSON: no low surrogate in string');
  const stray = strayField(
    body,
    'model stream max_tokens thinking cache_control system messages tools',
  );
  const objection = stray
    ? `${stray}: Extra inputs are not permitted`
    : anthropicObjection(body, false);
  if (objection) return anthropicError(objection);
  const images = body.messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === 'image');
  for (const [index, { content }] of body.messages.entries()) {
    for (const [at, block] of content.entries()) {
      const place = `messages.${index}.content.${at}`;
      if (
        block.type === 'thinking' &&
        block.signature !== signatureAt(body, index, block.thinking)
      ) {
        return anthropicError(
          `${place}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
        );
      }
      if (block.type !== 'image') continue;
      if (holds(block, 'BAD')) return anthropicError('Could not process image');
      if (holds(block, 'BIG') && images.length > 20) {
        return anthropicError(
          `${place}.image.source.base64.data: At least one of the image dimensions exceed max allowed size for many-image requests: 2000 pixels`,
        );
      }
    }
  }
}

export const sealOf = (model: string, id: string) => `sealed-${hash([model, id])}`;

function responsesRules(body) {
  const stray = strayField(body, 'model stream store include reasoning instructions input tools');
  if (stray) return openaiError(`Unknown parameter: '${stray}'.`, 'unknown_parameter');
  if (body.model === 'plain' && body.reasoning)
    return openaiError(
      "Unsupported parameter: 'reasoning.summary' is not supported with this model.",
    );
  if (body.model === 'plain' && body.include)
    return openaiError('Encrypted content is not supported with this model.');
  if (body.tools?.some((tool) => !tool.name || tool.strict !== false))
    return openaiError("Invalid schema for function: 'required' must list every property.");
  const owed = new Set();
  let reasoning;
  for (const [index, item] of body.input.entries()) {
    // The ids of one response share their number.
    const response = item.id?.split('_')[1];
    if (item.type === 'reasoning') {
      if (!item.encrypted_content)
        return openaiError(
          `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`,
          null,
          404,
        );
      if (item.encrypted_content !== sealOf(body.model, item.id))
        return openaiError(
          `The encrypted content for item ${item.id} could not be verified.`,
          'invalid_encrypted_content',
        );
      if (!Array.isArray(item.summary))
        return openaiError(`Missing required parameter: 'input[${index}].summary'.`);
      if (body.input[index + 1]?.id?.split('_')[1] !== response)
        return openaiError(
          `Item '${item.id}' of type 'reasoning' was provided without its required following item.`,
        );
      reasoning = response;
    } else if (item.id?.endsWith('_reasoned') && response !== reasoning) {
      return openaiError(`Item '${item.id}' was provided without its required 'reasoning' item.`);
    }
    if (item.type === 'function_call') owed.add(item.call_id);
    if (item.type === 'function_call_output' && !owed.delete(item.call_id))
      return openaiError(
        `No tool call found for function call output with call_id ${item.call_id}.`,
      );
    const wrongType = item.role === 'assistant' ? 'input_text' : 'output_text';
    if (item.content?.some?.(({ type }) => type === wrongType))
      return openaiError(`Invalid value: '${wrongType}'.`);
    if (holds(item, 'BAD'))
      return openaiError('The image data you provided does not represent a valid image.');
  }
  if (owed.size > 0) return openaiError(`No tool output found for function call ${[...owed][0]}.`);
}

const chatRules = (error, own?) => (body) => {
  const objection =
    chatObjection(body) ?? (holds(body.messages, 'BAD') && 'You uploaded an unsupported image.');
  return objection ? error(objection) : own?.(body);
};
const assistants = ({ messages }) => messages.filter(({ role }) => role === 'assistant');

function openaiRules({ tools, reasoning_effort, model }) {
  if (!tools || reasoning_effort === 'none') return undefined;
  return openaiError(
    `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
  );
}

function deepseekRules(body) {
  if (!body.tools || assistants(body).every((message) => message.reasoning_content))
    return undefined;
  return openaiError(
    'The `reasoning_content` in the thinking mode must be passed back to the API.',
  );
}

function mistralRules(body) {
  const places = [
    [[], body, 'model stream messages tools'],
    ...body.messages.flatMap((message, index) => [
      [['messages', index, message.role], message, 'role content tool_calls tool_call_id'],
      ...(message.tool_calls ?? []).map((call) => [
        ['messages', index, 'tool_calls'],
        call,
        'id type function',
      ]),
    ]),
  ];
  const detail = places.flatMap(([path, object, known]) => {
    const field = strayField(object, known);
    return field
      ? {
          type: 'extra_forbidden',
          loc: ['body', ...path, field],
          msg: 'Extra inputs are not permitted',
          input: object[field],
        }
      : [];
  });
  if (detail.length > 0) return mistralError({ detail }, 422);
  if (
    body.messages.some(
      ({ role }, index) => role === 'user' && body.messages[index - 1]?.role === 'tool',
    )
  )
    return mistralError("Unexpected role 'user' after role 'tool'");
  const call = assistants(body)
    .flatMap(({ tool_calls = [] }) => tool_calls)
    .find(({ id }) => !/^[a-z\d]{9}$/i.test(id));
  return (
    call &&
    mistralError(`Tool call id was ${call.id} but must be a-z, A-Z, 0-9, with a length of 9.`)
  );
}

function geminiRules({ tools, messages }) {
  if (JSON.stringify(tools ?? []).includes('"exclusiveMinimum":'))
    return geminiError(
      'Invalid JSON payload received. Unknown name "exclusiveMinimum" at \'tools[0].function_declarations[0].parameters\': Cannot find field.',
    );
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const isUnsigned = ({ tool_calls }) =>
    tool_calls && !tool_calls[0].extra_content?.google.thought_signature;
  return (
    turn.some(isUnsigned) &&
    geminiError('Function call is missing a thought_signature in functionCall parts.')
  );
}

const chat = {
  provider: 'openai',
  path: 'chat/completions',
  wrongKey: (key) => openaiError(`Incorrect API key provided: ${key}.`, 'invalid_api_key', 401),
  unknownModel: (model) =>
    openaiError(
      `The model \`${model}\` does not exist or you do not have access to it.`,
      'model_not_found',
      404,
    ),
  overflow: () => openaiError('Please try a shorter request.', 'context_length_exceeded'),
};

/** For each server: the `--provider` that reaches it, its rules, and its words for usual faults. */
export const dialects = {
  anthropic: {
    provider: 'anthropic',
    path: 'messages',
    rules: anthropicRules,
    wrongKey: () => anthropicError('invalid x-api-key', 'authentication_error', 401),
    unknownModel: (model) => anthropicError(`model: ${model}`, 'not_found_error', 404),
    overflow: (size, window) =>
      anthropicError(`prompt is too long: ${size} tokens > ${window} maximum`),
  },
  'openai-responses': {
    ...chat,
    provider: 'openai-responses',
    path: 'responses',
    rules: responsesRules,
  },
  openai: { ...chat, rules: chatRules(openaiError, openaiRules) },
  deepseek: {
    ...chat,
    rules: chatRules(openaiError, deepseekRules),
    unknownModel: () => openaiError('Model Not Exist'),
  },
  mistral: {
    ...chat,
    rules: chatRules(mistralError, mistralRules),
    unknownModel: (model) => mistralError(`Invalid model: ${model}`),
    overflow: () => ({ status: 400, body: undefined }),
  },
  gemini: {
    ...chat,
    provider: 'gemini',
    rules: chatRules(geminiError, geminiRules),
    wrongKey: () => geminiError('Please pass a valid API key'),
    unknownModel: (model) =>
      geminiError(`models/${model} is not found for API version v1main`, 404),
    overflow: (size, window) =>
      geminiError(
        `The input token count (${size}) exceeds the maximum number of tokens allowed (${window}).`,
      ),
  },
  openrouter: {
    ...chat,
    provider: 'openrouter',
    rules: chatRules(routerError),
    unknownModel: (model) => openaiError(`${model} is not a valid model ID`, 400),
    overflow: (size, window) =>
      routerError(
        `This model's maximum prompt length is ${window} but the request contains ${size} tokens`,
      ),
  },
  ollama: {
    ...chat,
    provider: 'ollama',
    rules: chatRules(openaiError),
    wrongKey: () => undefined,
    unknownModel: (model) => openaiError(`model '${model}' not found`, null, 404),
    overflow: () => undefined,
  },
};
