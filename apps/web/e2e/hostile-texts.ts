/** Each would run, load or hide something if it were taken for markup. `beacon` is a path on the test's own server. */
export const HOSTILE_MARKUP = [
  "<script>document.title = 'run'</script>",
  "<img src=beacon onerror=\"document.title = 'run'\">",
  "<svg onload=\"document.title = 'run'\"></svg><iframe src=beacon></iframe>",
  "</pre></article><style>body { display: none }</style><meta http-equiv=refresh content='0; url=beacon'>",
  "![picture](beacon) [one](javascript:alert(1)) [two](JaVaScRiPt:alert(1)) [three](data:text/html,x) [four](#/invite)",
  "[five][ref] <javascript:alert(1)> [six](&#106;avascript:alert(1))\n\n[ref]: vbscript:x",
  "invoice\u202egpj.exe \u001b[31mred\u001b[0m \u0000 \ud800",
];

/** Each is costly for a Markdown parser. */
export const COSTLY_MARKDOWN = [
  ">".repeat(15_000),
  "- ".repeat(5000),
  `${"|a".repeat(3000)}\n${"|-".repeat(3000)}\n${"b\n".repeat(3000)}`,
  "*a _b ".repeat(3000),
  "[a](".repeat(4000),
];
