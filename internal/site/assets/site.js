// Search, filters and keys. It is no module, as those do not load from a file: address.
// Entries' words reach the page only as text nodes.
"use strict";
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const [box] = all(".search input"), [filters] = all(".filters"), [results] = all(".results"), [browse] = all(".browse");
  const mostResults = 50;

  // Ranking

  // fold keeps the length of a text, so that offsets hold in the original.
  const fold = (text) => text.replace(/[À-ɏ]/g, (c) => c.normalize("NFD")[0]).toLowerCase();
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー]+/gu;
  const letter = /[\p{L}\p{N}]/u;
  const common = new Set(("a about an and any are as at be by can decide decided decision did do does for from has have how i in is it " +
    "of on or our should that the there this to us use was we were what when where which who why will with").split(" "));

  // terms returns what to look for: the stem of each word, or pairs of characters in a script without spaces.
  function terms(query) {
    const pairs = [];
    const words = fold(query.normalize()).replace(unspaced, (run) => {
      const chars = [...run];
      for (let i = 0; i < Math.max(chars.length - 1, 1); i++) pairs.push({ text: chars.slice(i, i + 2).join(""), anywhere: true });
      return " ";
    }).match(/(?:adr|rfc)[- ]?\d+\b|[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const telling = words.filter((word) => !common.has(word) && !/^[a-z]$/.test(word));
    const stem = (word) => /^(adr|rfc)[- ]?\d+$/.test(word)
      ? word.slice(0, 3) + "-" + String(Number(word.replace(/\D/g, ""))).padStart(4, "0")
      : word.replace(/(?<=\p{L}{4})(?:ations?|ions?|ments?|ies|ied|ing|ed|es|e|l?y)$|(?<=\p{L}{2}[^s])s$/u, "");
    return [...new Set((telling.length || pairs.length ? telling : words).map(stem))].map((text) => ({ text })).concat(pairs);
  }

  // places returns where a term opens a word of a folded text.
  function places(folded, term) {
    const found = [];
    for (let at = folded.indexOf(term.text); at >= 0 && found.length < 20; at = folded.indexOf(term.text, at + term.text.length)) {
      const before = folded[at - 1] ?? " ";
      if (term.anywhere || !letter.test(before) || before.search(unspaced) === 0) found.push(at);
    }
    return found;
  }

  // rank scores as BM25 does, with more for a title, and for what is in force.
  function rank(wanted) {
    const average = index.reduce((sum, e) => sum + e.text.length, 1) / index.length;
    const hits = index.map((entry) => ({ entry, score: 0, matched: 0, rarest: 0, at: -1 }));
    for (const term of wanted) {
      const found = hits.map((hit) => ({ hit, head: places(hit.entry.head, term).length, body: places(hit.entry.body, term) }))
        .filter(({ head, body }) => head || body.length);
      const rarity = Math.log(1 + (index.length - found.length + 0.5) / (found.length + 0.5));
      for (const { hit, head, body } of found) {
        const often = body.length / (body.length + 1.2 * (0.25 + 0.75 * hit.entry.text.length / average));
        hit.score += rarity * (often + (head ? 1.2 : 0) + (fold(hit.entry.id) === term.text ? 5 : 0));
        hit.matched++;
        if (body.length && rarity > hit.rarest) [hit.rarest, hit.at] = [rarity, body[0]];
      }
    }
    const found = new Map(hits.filter((hit) => hit.matched).map((hit) => [hit.entry.page, hit]));
    for (const hit of found.values()) hit.score *= Math.sqrt(hit.matched) * ({ "in-force": 1.2, open: 1.1 }[hit.entry.state] ?? 1);
    // Where both are found, a decision goes above the one that it replaced, and takes the place of its RFC.
    for (const hit of found.values()) {
      const better = found.get(hit.entry.instead);
      if (!better || wanted.some((term) => term.text === fold(hit.entry.id))) continue;
      better.score = Math.max(better.score, hit.score * 1.001);
      if (hit.entry.state === "promoted") hit.score /= 2;
    }
    return [...found.values()].sort((a, b) => b.score - a.score);
  }

  // The index is loaded when it is first wanted.

  let index, loading;
  window.receiveIndex = (entries) => {
    index = entries.map((e) => ({ areas: [], ...e, head: fold(e.id + " " + e.title), body: fold(e.text) }));
    show();
  };
  function load() {
    if (loading) return;
    loading = Object.assign(document.createElement("script"), { src: "assets/search-index.js" });
    loading.onerror = () => {
      loading = null;
      say("The search index did not load. Reload the page.");
    };
    document.head.append(loading);
  }

  // Showing

  function make(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }

  function marked(text, wanted) {
    const folded = fold(text), nodes = [];
    let done = 0;
    for (const [at, term] of wanted.flatMap((term) => places(folded, term).map((at) => [at, term])).sort((a, b) => a[0] - b[0])) {
      const start = Math.max(at, done);
      let end = at + term.text.length;
      while (!term.anywhere && /[a-z]/.test(folded[end] ?? "")) end++;
      if (end <= start) continue;
      nodes.push(text.slice(done, start), make("mark", "", text.slice(start, end)));
      done = end;
    }
    return [...nodes, text.slice(done)];
  }

  // excerptAt returns part of the paragraph around a place, or the entry's summary if that says more.
  function excerptAt(entry, at) {
    const start = entry.text.lastIndexOf("\n", at) + 1, end = entry.text.indexOf("\n", at);
    if (at < 0 || end - start < 30 && entry.summary) return entry.summary ?? "";
    const space = entry.text.indexOf(" ", at - 40);
    const from = at - start <= 50 ? start : space >= 0 && space < at ? space + 1 : at - 20, to = Math.min(end, from + 260);
    return (from > start ? "…" : "") + entry.text.slice(from, to) + (to < end ? "…" : "");
  }

  function row({ entry, at }, wanted) {
    const excerpt = excerptAt(entry, at);
    const parts = entry.title.split("`");
    const title = parts.length % 2 ? parts : [entry.title];
    const link = make("a", "", ...title.map((part, i) => make(i % 2 ? "code" : "span", "", ...marked(part, wanted))));
    return make("li", "", Object.assign(link, { href: entry.page, dir: "auto" }),
      Object.assign(make("p", "summary", ...marked(excerpt, wanted)), { dir: "auto" }),
      make("p", "meta", ...[["status " + entry.state, entry.status], ["id", entry.id], ["", entry.date], ...entry.areas.map((area) => ["area", area]), ["note", entry.note]]
        .filter(([, text]) => text).flatMap(([className, text]) => [make("span", className, text), " "])));
  }

  const say = (text) => { all(".lead", results)[0].textContent = text; };
  const chosen = (name) => filters?.elements[name]?.value ?? "";
  const listed = all(".group").flatMap((group) => all("li", group).map((node) =>
    ({ node, entry: { state: group.dataset.state, current: "current" in group.dataset, areas: JSON.parse(node.dataset.areas ?? "[]") } })));

  // narrow returns the items that pass the filters, and writes beside each choice what it would leave.
  // With no state chosen, a search covers every state, and the front page the current ones.
  function narrow(items, searching) {
    const passing = ({ state = chosen("state"), area = chosen("area") }) => items.filter(({ entry }) =>
      (state ? state === "all" || state === entry.state : searching || entry.current) && (!area || entry.areas.includes(area)));
    for (const input of filters ? all("input", filters) : []) {
      input.parentNode.lastChild.textContent = passing({ [input.name]: input.value }).length;
      if (input.name === "state" && !input.value) input.nextSibling.textContent = searching ? "Any state" : "Current";
      if (input.name === "state" && input.value === "all") input.parentNode.hidden = searching && !input.checked;
    }
    return passing({});
  }

  function showList() {
    const kept = new Set(narrow(listed, false));
    for (const item of listed) item.node.hidden = !kept.has(item);
    for (const group of all(".group")) {
      const count = all("li:not([hidden])", group).length;
      group.hidden = !count;
      all("h2 small", group)[0].textContent = count;
    }
    all(".nothing")[0].textContent = kept.size ? "" : "Nothing is in this view. Choose another state or area.";
  }

  function showResults(query) {
    const wanted = terms(query), ranked = rank(wanted), found = narrow(ranked, true);
    all(".rows", results)[0].replaceChildren(...found.slice(0, mostResults).map((hit) => row(hit, wanted)));
    if (!found.length) say(`Nothing matches “${query}”${ranked.length ? " with these filters" : ""}.`);
    else say(`${found.length} ${found.length === 1 ? "entry matches" : "entries match"} “${query}”.${found.length > mostResults ? ` These are the best ${mostResults}.` : ""}`);
  }

  function show() {
    const query = box.value.trim();
    [results.hidden, browse.hidden] = [!query, Boolean(query)];
    if (query && index) showResults(query);
    else if (query) say("Searching…"), load();
    else if (filters) showList();
  }

  // The address holds the view, so that it can be shared and returned to.

  function change() {
    show();
    const view = new URLSearchParams([["q", box.value.trim()], ["state", chosen("state")], ["area", chosen("area")]].filter(([, value]) => value));
    try {
      history.replaceState(null, "", location.pathname + (view.size ? "?" + view : location.hash));
    } catch { /* Safari limits how often */ }
  }

  const given = new URLSearchParams(location.search);
  box.value = given.get("q") ?? "";
  for (const input of filters ? all("input", filters) : []) input.checked ||= given.get(input.name) === input.value;
  show();

  box.addEventListener("focus", load);
  box.addEventListener("input", () => { change(); scrollTo(0, 0); });
  filters?.addEventListener("change", change);
  filters?.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey && event.key !== "/" || event.isComposing) return;
    const stops = [box, ...all(".rows a").filter((link) => link.offsetParent)], at = stops.indexOf(event.target);
    if (event.key === "/" && at !== 0) box.focus(), box.select();
    else if (event.key === "Escape" && box.value) box.value = "", change(), box.focus();
    else if (event.key === "Enter" && at === 0 && box.value.trim()) stops[1]?.click();
    else if (event.key === "ArrowDown" && at >= 0) stops[at + 1]?.focus();
    else if (event.key === "ArrowUp" && at > 0) stops[at - 1].focus();
    else return;
    event.preventDefault();
  });
})();
