// GitHub's editor: a person's change to one file or a new one, as a commit or a pull request.

import { h, toast } from "./dom.js";
import { read, register } from "./files.js";
import { act, world } from "./world.js";

// withEndings undoes what a text area does to line endings. The lines above and
// below the change end as they did, and those within it like the first of them.
function withEndings(typed, before) {
  const [lines, old] = [typed, before].map((text) => text.split(/(?<=\n)/));
  const same = (i) => lines.at(i) === old.at(i).replace("\r\n", "\n");
  const most = Math.min(lines.length, old.length);
  let [head, tail] = [0, 0];
  while (head < most && same(head)) head++;
  while (head + tail < most && same(-1 - tail)) tail++;
  const ending = (old[head] ?? old[0]).endsWith("\r\n") ? "\r\n" : "\n";
  const changed = lines.slice(head, lines.length - tail).map((line) => line.replace("\n", ending));
  return [...old.slice(0, head), ...changed, ...old.slice(old.length - tail)].join("");
}

// start puts the caret on the example's first change, or else on a line.
function start(area, before, line) {
  const lines = before.split(/\r?\n/);
  const changed = area.value.split("\n").findIndex((text, i) => text !== lines[i]);
  const caret = lines.slice(0, changed >= 0 ? changed : Math.max(0, line - 1)).reduce((sum, text) => sum + text.length + 1, 0);
  area.setSelectionRange(caret, caret);
}

function destinations(pull) {
  const choice = (value, checked, ...label) => h("label", h("input", { type: "radio", name: "to", value, checked }), h("span", label));
  return h("div.ticks.grow", pull ? choice("branch", true, `Commit to pull request #${pull.number}`) : [
    choice("pull", true, "Open a pull request"),
    choice("fork", false, "Open one from a fork"),
    choice("branch", false, "Commit straight to ", h("code", world.state.repo.branch)),
  ]);
}

// commit returns the view that shows the result, or nothing if it failed.
async function commit({ path, pull }, content, to) {
  const message = `Edit ${path.split("/").pop()} by hand`;
  const opens = to !== "branch";
  const branch = opens ? `${world.user}${to === "fork" ? ":" : "/"}edit-${Date.now().toString(36)}` : pull?.branch;
  if (!(await act("edit", { path, content, branch, message }))) return null;
  const made = opens ? await act("pull", { branch }) : pull;
  return made ? { pull: made.number } : { path };
}

// editor makes the form for {path, pull, line, example}, or returns null once it
// has shown why not. With no path, it asks for that of a new file. example rewrites the text to start from. leave gets the
// view to go to, or nothing to go back.
export async function editor(what, leave) {
  const { pull, line = 0, example = (text) => text } = what;
  const name = !what.path && h("input.grow", { name: "path", "aria-label": "The new file’s path", required: true, value: register().replace(/[^/]*$/, "") });
  if (name) name.setSelectionRange(name.value.length, name.value.length);
  const path = () => what.path ?? name.value.trim();
  const current = () => read(path(), pull?.branch).then((text) => text ?? "");
  const before = name ? "" : await current().catch((error) => toast(`The file did not load: ${error.message}`));
  if (before === undefined) return null;

  const area = h("textarea", { "aria-label": `The text of ${what.path ?? "the new file"}`, spellcheck: "false" });
  area.value = example(before);
  start(area, before, line);
  const error = h("p.error", { role: "alert" });

  async function objection(content) {
    if (content === before) return "Nothing has changed yet.";
    if (path().endsWith("/")) return "Give the file a name.";
    if ((await current()) === before) return "";
    if (name) return "There is a file of that name already. Choose another.";
    return "Someone has changed this file since you began. Copy what you wrote, cancel, and edit it again.";
  }

  async function submit(event) {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    const content = withEndings(area.value, before);
    error.textContent = await objection(content).catch((failure) => failure.message);
    const to = !error.textContent && (await commit({ path: path(), pull }, content, new FormData(form).get("to")));
    form.ariaBusy = "false";
    if (to) leave(to);
  }

  const form = h("form.box.editor", { onsubmit: submit },
    h("header", h(name ? "span.path" : "span.path.grow", `${pull?.branch ?? world.state.repo.branch}: ${what.path ?? ""}`), name),
    area,
    h("div.row.buttons",
      destinations(pull),
      h("div.line", h("button", { type: "button", onclick: () => leave() }, "Cancel"), h("button.primary", { "data-action": "commit" }, "Commit")),
      error));
  return form;
}
