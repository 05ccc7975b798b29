// Stand-ins for Slack's and PagerDuty's APIs, which refuse what their documentation says that they refuse.
import { onTestFinished } from 'vitest';
import { listen, SINK_TOKEN } from '../../scripts/bench/alert-traffic.ts';

function json(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export async function webhookSink() {
  const sink = await listen();
  onTestFinished(sink.close);
  return sink;
}

function isBlock({ type, text, elements }) {
  if (type === 'header') return text.type === 'plain_text' && text.text.length >= 1 && text.text.length <= 150;
  const isElement = (element) => ({ text: element.text, link: element.url })[element.type];
  return (
    type === 'rich_text' && elements.every((one) => one.type === 'rich_text_section' && one.elements.every(isElement))
  );
}

/** `messages` is what the channels show. Set `limited` to have that many calls rate limited. */
export async function slackSink() {
  const slack = Object.assign(await webhookSink(), { messages: new Map(), limited: 0 });
  slack.answer = ({ path, headers, body }, response) => {
    const refuse = (error) => json(response, 200, { ok: false, error });
    if (slack.limited-- > 0) return json(response, 429, { ok: false, error: 'ratelimited' }, { 'retry-after': '1' });
    if (headers.authorization !== `Bearer ${SINK_TOKEN}`) return refuse('invalid_auth');
    const form = Object.fromEntries(new URLSearchParams(body));
    const blocks = JSON.parse(form.blocks);
    if (blocks.length > 50 || !blocks.every(isBlock)) return refuse('invalid_blocks');
    if (form.text.length > 4000) return refuse('msg_too_long');
    const update = path === '/chat.update';
    if (!update && path !== '/chat.postMessage') return refuse('unknown_method');
    if (update && !/^C[A-Z0-9]+$/.test(form.channel)) return refuse('channel_not_found');
    if (update && !slack.messages.has(form.ts)) return refuse('message_not_found');
    const ts = update ? form.ts : `1700000000.${String(slack.heard.length).padStart(6, '0')}`;
    slack.messages.set(ts, { ...form, blocks });
    json(response, 200, { ok: true, channel: 'C0123ABC', ts });
  };
  return slack;
}

export async function pagerdutySink() {
  const pagerduty = Object.assign(await webhookSink(), { notes: [], limited: 0 });
  pagerduty.answer = ({ path, headers, body }, response) => {
    const refuse = (status, message, more) => json(response, status, { error: { message } }, more);
    if (pagerduty.limited-- > 0) return refuse(429, 'Rate Limit Exceeded', { 'ratelimit-reset': '1' });
    if (headers.authorization !== `Token token=${SINK_TOKEN}`) return refuse(401, 'Unauthorized');
    const [, incident] = /^\/incidents\/(\w+)\/notes$/.exec(path) ?? [];
    if (!incident) return refuse(404, 'Not Found');
    const { content } = JSON.parse(body).note;
    const versioned = headers.accept === 'application/vnd.pagerduty+json;version=2';
    if (!content || !headers.from || !versioned || headers['content-type'] !== 'application/json') {
      return refuse(400, 'Invalid Input Provided');
    }
    pagerduty.notes.push({ incident, content });
    json(response, 201, { note: { id: 'PWL7QXS', content } });
  };
  return pagerduty;
}

/** The sink that posts to a Slack stand-in. */
export const slackAt = ({ url }) => ({ name: 'chat', slack: { channel: 'incidents', secret: 'sink', url } });
