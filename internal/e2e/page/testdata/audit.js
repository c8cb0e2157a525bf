// Every rule that axe runs by default, and the page's ids and its links to other files.
// Preloading would fetch the stylesheet, which a page at a file: address may not do.
axe.run({ preload: false, resultTypes: ["violations"] }).then(({ violations }) => JSON.stringify({
  faults: [
    ...violations.map((v) => `${location.href} at ${innerWidth} pixels: ${v.id}: ${v.nodes[0].html.slice(0, 200)}\n${v.nodes[0].failureSummary}`),
    ...[...document.images].filter((image) => !image.naturalWidth).map((image) => `${location.href}: ${image.src} does not show`),
  ],
  ids: [...document.querySelectorAll("[id]")].map((e) => e.id),
  links: [...document.links].filter((a) => !/^(https?|mailto):$/.test(a.protocol)).map((a) => decodeURI(a.href.replace(/\?[^#]*/, ""))),
}))
