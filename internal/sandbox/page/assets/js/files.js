// Files of the default branch, as GitHub shows them: rendered, or as source.

import { h } from "./dom.js";
import { markdown } from "./markdown.js";
import { paint, request, world } from "./world.js";

// register is the path of RFC.md or, in a folder of proposals, of one of them.
export const register = () => world.state.repo.first_file;

export const inFolder = () => !register().endsWith("RFC.md");

const known = new Set();
const files = new Map(); // {text or error, head}, by path; the text of a missing file is null

// remember adds a file to those on offer: the usual two, and any that a pull request or a link has named.
export const remember = (path) => known.add(path);

// read returns a file's text, or null if there is no such file.
export const read = (path, ref = "") => request(`file?${new URLSearchParams({ path, ref })}`)
  .then(({ content }) => content, (error) => (error.status === 404 ? null : Promise.reject(error)));

export async function load(path) {
  const { head } = world.state.repo;
  files.set(path, { ...files.get(path), head });
  const result = await read(path).then((text) => ({ text }), (error) => ({ error: error.message }));
  if (files.get(path).head === head) files.set(path, { ...result, head });
  if (result.text) remember(path);
}

const source = (text) => h("table.lines", text.replace(/\r|\n$/g, "").split("\n").map((line, i) =>
  h("tr", { "data-line": i + 1 }, h("td.number", i + 1), h("td", line))));

function content({ path, source: raw }, text) {
  const { branch } = world.state.repo;
  if (text === null) return h("p.empty", `There is no such file on ${branch} yet. The bot creates the register and the ledger when it first needs them.`);
  return raw || !path.endsWith(".md") ? source(text) : markdown(text, `${location.origin}/blob/${branch}/${path}`);
}

function drawFile(view, { text, error }, go, edit) {
  if (text === undefined) return h("p.empty", error ?? "Loading…");
  const toggle = () => go({ ...view, source: !view.source });
  return h("section.box.file",
    h("header", h("span.path.grow", `${world.state.repo.branch}: ${view.path}`),
      text !== null && h("button", { "data-action": "source", onclick: toggle }, view.source ? "Preview" : "Source"),
      h("button", { "data-action": "edit", onclick: () => edit({ path: view.path }) }, "Edit")),
    content(view, text));
}

// addButton opens the editor on a file whose path is yet to be typed.
export const addButton = (edit, pull) => h("button.quiet", { "data-action": "add", onclick: () => edit({ pull }) }, "Add a file");

export function fileRows(view, go, edit) {
  const { head, ...file } = files.get(view.path) ?? {};
  if (head !== world.state.repo.head) load(view.path).then(paint);
  const offered = [...new Set([register(), ...(inFolder() ? [] : [register().replace(/RFC\.md$/, "ADR.md")]), ...known])];
  const choice = (path) =>
    h("button", { "data-action": path, title: path, "aria-pressed": String(path === view.path), onclick: () => go({ path }) }, path.split("/").pop());
  return [
    { key: "files", data: [offered, view.path], draw: () => h("nav.files", { "aria-label": "Files" }, offered.map(choice), addButton(edit)) },
    { key: "file", data: [view, file], draw: () => drawFile(view, file, go, edit) },
  ];
}
