// Pull requests: the list, and one with its checks, its buttons and its diff.

import { changedFiles, drawDiff } from "./diff.js";
import { h, toast } from "./dom.js";
import { addButton, remember } from "./files.js";
import { markdown, title } from "./markdown.js";
import { reviewRows } from "./reviews.js";
import { act, paint, request } from "./world.js";

// The page treats the bot's status as a required check, as a team would.
const REQUIRED = "rfc-gate";

const pill = (pull) => h(`span.pill.${pull.state}`, pull.state);

const mark = (state) =>
  h(`span.mark.${state === "error" ? "failure" : state}`, { role: "img", "aria-label": state }, { success: "✓", pending: "●" }[state] ?? "✕");

export function listRows(pulls) {
  if (!pulls.length) {
    return [{ key: "none", draw: () => h("p.empty", "No pull requests yet. Raise an RFC or rule on one in Slack, and the bot opens its pull request here.") }];
  }
  const row = (pull) => h("a.row", { href: `#pull=${pull.number}`, "data-action": `pull-${pull.number}` },
    pill(pull), h("span.grow", h("b", title(pull.title)), h("small", `#${pull.number} by ${pull.user}`)), mark(pull.statuses[REQUIRED] ?? "pending"));
  return [{ key: "list", data: pulls, draw: () => h("div.box", pulls.toReversed().map(row)) }];
}

function checks(pull) {
  const awaited = pull.statuses[REQUIRED] ? [] : [{ context: REQUIRED, state: "pending", description: "Waiting for the bot" }];
  const row = (state, name, reason) => h("div.row", mark(state), h("span.grow", h("b", name), " ", h("span.muted", reason)));
  return [
    [...awaited, ...pull.checks].map((check) => row(check.state, check.context, check.description)),
    pull.state === "open" && !pull.mergeable && row("failure", "Conflicts", `This branch conflicts with ${pull.base}.`),
  ];
}

function buttons({ number, state, mergeable, statuses }) {
  const button = (look, route, label, disabled, more) =>
    h(`button.${look}`, { "data-action": route, disabled, onclick: () => act(route, { number, ...more?.() }) }, label);
  if (state === "merged") return null;
  if (state === "closed") return h("div.row.buttons", button("", "reopen", "Reopen"));
  const method = h("select", { "aria-label": "Merge method" },
    Object.entries({ merge: "Merge commit", squash: "Squash", rebase: "Rebase" }).map(([value, label]) => h("option", { value }, label)));
  return h("div.row.buttons",
    button("primary", "merge", "Merge", !mergeable || statuses[REQUIRED] !== "success", () => ({ method: method.value })),
    method, h("span.grow"), button("", "close", "Close"));
}

const diffs = new Map(); // by head

function diffOf({ number, head }) {
  if (!diffs.has(head)) {
    diffs.set(head, "");
    request(`pull/${number}`).then(({ diff }) => {
      diffs.set(head, diff);
      changedFiles(diff).forEach(remember);
      paint();
    }, (error) => toast(`The diff did not load: ${error.message}`));
  }
  return diffs.get(head);
}

// filesOf lists the files that a pull request changes, once its diff has loaded.
export const filesOf = (pull) => changedFiles(diffOf(pull));

export function pullRows(pull, back, editFile) {
  const heading = () => h("div.pull", { "data-state": pull.state },
    h("button.quiet", { onclick: back }, "← All pull requests"),
    h("h3", title(pull.title), " ", h("span.muted", `#${pull.number}`)),
    h("p.line.muted", pill(pull), h("span", `${pull.user}: `, h("code", pull.branch), " into ", h("code", pull.base))));
  const note = (summary, body, open) => h("details.box", { open }, h("summary", summary), markdown(body));
  const diff = diffOf(pull);
  const edit = pull.state === "open" && ((path) => editFile({ path, pull }));
  return [
    { key: "heading", data: [pull.number, pull.title, pull.state], draw: heading },
    { key: "merge", data: pull, draw: () => h("div.box", checks(pull), buttons(pull)) },
    ...(pull.body ? [{ key: "body", data: [pull.number, pull.body], draw: () => note("Description", pull.body, false) }] : []),
    ...pull.comments.map((c, i) => ({ key: `comment ${i}`, data: c, draw: () => note(`${c.user} commented`, c.body, true) })),
    ...reviewRows(pull),
    { key: "diff", data: [pull.number, pull.state, diff], draw: () => h("div.diff", drawDiff(diff, edit), edit && addButton(editFile, pull)) },
  ];
}
