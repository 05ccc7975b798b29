// Chat Completions as its documentation has it: what it refuses, and how it streams.
const FIELDS = [
  'model',
  'messages',
  'tools',
  'max_tokens',
  'max_completion_tokens',
  'parallel_tool_calls',
  'stream',
  'stream_options',
];

/** Tests name stop reasons as Anthropic does. */
const FINISHES = { end_turn: 'stop', tool_use: 'tool_calls', max_tokens: 'length', refusal: 'content_filter' };

function allRequired(schema) {
  if (typeof schema !== 'object' || schema === null) return true;
  const own =
    schema.type !== 'object' || Object.keys(schema.properties).every((name) => schema.required?.includes(name));
  return own && Object.values(schema).every(allRequired);
}

export const openai = {
  problem(body) {
    const extra = Object.keys(body).find((field) => !FIELDS.includes(field));
    if (extra) return `Unrecognized request argument supplied: ${extra}`;
    if (body.tools.some((tool) => tool.function.strict && !allRequired(tool.function.parameters))) {
      return "'required' must include every key in properties";
    }
    let owed = [];
    for (const message of body.messages) {
      if (message.role === 'tool') {
        if (!owed.includes(message.tool_call_id)) return "a 'tool' message must answer a preceding tool call";
        owed = owed.filter((id) => id !== message.tool_call_id);
        continue;
      }
      if (owed.length > 0) break;
      if (message.tool_calls?.length === 0) return 'tool_calls must not be empty';
      for (const call of message.tool_calls ?? []) JSON.parse(call.function.arguments);
      owed = message.tool_calls?.map(({ id }) => id) ?? [];
    }
    return owed.length > 0 ? "'tool_calls' must be followed by a tool message for each" : undefined;
  },

  read: (body) => ({
    instructions: body.messages[0].content,
    tools: body.tools.map(({ function: { name, parameters, strict } }) => ({ name, schema: parameters, strict })),
    maxTokens: body.max_tokens ?? body.max_completion_tokens,
    texts: body.messages.filter(({ role }) => role === 'user' || role === 'tool').map(({ content }) => content),
  }),

  error: (message) => ({ error: { type: 'invalid_request_error', message, param: null, code: null } }),

  events({ text, calls, stop, noUsage }, body) {
    const choice = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
    const details = { cached_tokens: 2000, cache_write_tokens: 400 };
    const usage = { prompt_tokens: 3400, completion_tokens: 100, total_tokens: 3500, prompt_tokens_details: details };
    const chunks = [
      choice({ role: 'assistant', content: text ?? '' }),
      ...calls.flatMap(({ id, name, parts }, index) => [
        choice({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
        ...parts.map((part) => choice({ tool_calls: [{ index, function: { arguments: part } }] })),
      ]),
      choice({}, FINISHES[stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn')]),
      ...(body.stream_options?.include_usage && !noUsage ? [{ choices: [], usage }] : []),
    ].map((chunk) => JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', ...chunk }));
    return [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`);
  },
};
