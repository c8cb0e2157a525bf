// Slack's two kinds of text: mrkdwn and rich text.

import { h } from "./dom.js";
import { link } from "./links.js";
import { spans } from "./spans.js";
import { world } from "./world.js";

const decode = (text) => text.replace(/&(lt|gt|amp);/g, (_, name) => ({ lt: "<", gt: ">", amp: "&" })[name]);

function mention(id) {
  const { people, groups, channels } = world.state;
  const channel = channels.find((c) => c.id === id);
  if (channel) return h("span.mention", `#${channel.name}`);
  const name = people.find((p) => p.id === id)?.name ?? groups.find((g) => g.id === id)?.handle ?? id;
  return h(`span.mention.${name === world.user ? "me" : ""}`, `@${name}`);
}

function bracketed([, target, label]) {
  if (target.startsWith("!date^")) return decode(label ?? "");
  const named = target.match(/^(?:[@#]|!subteam\^|!)(\w+)$/);
  return named ? mention(named[1]) : link(decode(target), decode(label || target));
}

// A marker counts only at the edges of words, and within one line.
const marked = (marker, tag) => [
  new RegExp(`(?<![\\p{L}\\p{N}${marker}])[${marker}](?!\\s)((?:<[^<>\\n]+>|[^${marker}<\\n])+)[${marker}](?![\\p{L}\\p{N}])`, "gu"),
  (m) => h(tag, inline(m[1])),
];

const brackets = [/<([^<>|]+)(?:\|([^<>]*))?>/g, bracketed];
const code = (text) => spans(text, [brackets], decode);
const rules = [[/`([^`\n]+)`/g, (m) => h("code", code(m[1]))], brackets, marked("*", "b"), marked("_", "i"), marked("~", "s")];
const inline = (text) => spans(text, rules, decode);

export const mrkdwn = (text) => spans(text, [
  [/```\n?([^]+?)\n?```\n?/g, (m) => h("pre", code(m[1]))],
  [/(?:^(?:>|&gt;).*\n?)+/gm, (m) => h("blockquote", inline(m[0].replace(/^(?:>|&gt;) ?/gm, "")))],
], inline);

// text draws a text object.
export const text = (object) => object && h("span.text", object.type === "mrkdwn" ? mrkdwn(object.text) : object.text);

const runs = {
  text: (e) => e.text,
  link: (e) => link(e.url, e.text || e.url),
  emoji: (e) => `:${e.name}:`,
  user: (e) => mention(e.user_id),
  usergroup: (e) => mention(e.usergroup_id),
  channel: (e) => mention(e.channel_id),
  broadcast: (e) => mention(e.range),
  date: (e) => e.fallback ?? new Date(e.timestamp * 1000).toLocaleString(),
};

const styles = Object.entries({ code: "code", bold: "b", italic: "i", strike: "s", underline: "u" });

const styled = (part) => part.elements.map((e) =>
  styles.reduce((node, [style, tag]) => (e.style?.[style] ? h(tag, node) : node), runs[e.type](e)));

function list(part) {
  const node = h(part.style === "ordered" ? "ol" : "ul", { start: (part.offset ?? 0) + 1 }, part.elements.map((item) => h("li", styled(item))));
  node.style.marginLeft = `${(part.indent ?? 0) * 1.5}em`;
  return node;
}

const parts = {
  rich_text_section: (part) => h("div", styled(part)),
  rich_text_quote: (part) => h("blockquote", styled(part)),
  rich_text_preformatted: (part) => h("pre", styled(part)),
  rich_text_list: list,
};

const bordered = (part) => (part.border ? h("blockquote", parts[part.type](part)) : parts[part.type](part));

export const richText = (block) => h("div.text", block.elements.map(bordered));
