// What a visitor can do. Each function returns "" once it has done so, or else
// what is in the way. It looks and acts in one turn, so that nothing moves between.
(() => {
  // The bot defuses some markup with a word joiner, which nobody can see.
  const textOf = (e) => (e.innerText || e.value || "").replaceAll("\u2060", "");
  const shown = (selector, words) => [...document.querySelectorAll(selector)]
    .filter((e) => e.checkVisibility({ visibilityProperty: true }) && words.every((w) => textOf(e).includes(w)));

  // use acts on the first such element, if a pointer can reach it.
  function use(selector, words, act) {
    const [e] = shown(selector, words);
    if (!e) return "there is none";
    if (e.disabled) return "it is disabled";
    e.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = e.getClientRects()[0];
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!e.contains(top)) return `it is under ${top?.cloneNode().outerHTML}`;
    e.focus();
    return act(e) ?? "";
  }

  const press = (selector, ...words) => use(selector, words, (e) => e.click());

  const write = (e, from, to, text) => {
    e.setSelectionRange(from, to);
    document.execCommand("insertText", false, text);
  };

  return {
    press,
    see: (selector, ...words) => (shown(selector, words).length ? "" : "there is none"),
    miss: (selector, ...words) => (shown(selector, words).length ? "it is still there" : ""),
    fill: (selector, text) => use(selector, [], (e) => {
      if (e.type === "date") e.value = text;
      else write(e, 0, e.value.length, text);
    }),
    replace: (selector, old, text) => use(selector, [old], (e) => write(e, e.value.indexOf(old), e.value.indexOf(old) + old.length, text)),
    choose(card, action) {
      const item = `[role=menuitem]:is([value="${action}"], [value^="${action}:"])`;
      if (!document.querySelector(`${card} ${item}`)) return press(`${card} button[data-action="${action}"]`);
      return press(`${card} [aria-haspopup]:has(+ * ${item})`) || press(`${card} ${item}`);
    },
    atTop(selector, words) {
      const [e] = shown(selector, [words]);
      const below = e && e.getBoundingClientRect().top - e.closest(".scroll").getBoundingClientRect().top;
      return below >= 0 && below < 40 ? "" : `it is ${below} pixels down`;
    },
    fits() {
      const wide = [document.documentElement, ...shown(".scroll", [])].find((e) => e.scrollWidth > e.clientWidth);
      return wide ? `${wide.cloneNode().outerHTML} scrolls sideways` : "";
    },
    pose(selector) {
      const [e] = shown(selector, []);
      e?.scrollIntoView();
      document.activeElement.blur();
      return e ? "" : "there is none";
    },
  };
})()
