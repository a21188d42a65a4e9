import { shellEdits } from "./shell-edits.ts";

const HERE = "cat > a.js <<'EOF'\nif (a > b) echo > c;\nEOF";
const written = { path: "a.js", after: "if (a > b) echo > c;\n" };

test.each([
  [HERE, [written]],
  [
    "mkdir -p src && cd src && cat <<EOF >> 'my file'\none\nEOF\nls 2>&1",
    [{ path: "src/my file", before: "", after: "one\n" }],
  ],
  ["sudo true; tee -a log <<X\none\nX", [{ path: "log", before: "", after: "one\n" }]],
  ['echo "say \\"hi\\"" > a 2>/dev/null', [{ path: "a", after: 'say "hi"\n' }]],
  ["printf 'a\\nb\\n' > f", [{ path: "f", after: "a\nb\n" }]],
  ["sed -i '' -e 's|a\\.b/c|d|g' x y", ["x", "y"].map((path) => ({ path, before: "a.b/c", after: "d" }))],
  ["git apply <<P\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\nP", [{ path: "f", before: "a", after: "b", line: 1 }]],
  ["sed -i 's/a*/b/' x", []],
  ["sed 's/a/b/' x", []],
  ["echo done > /dev/null", []],
  ["cat <<EOF\nshown\nEOF", []],
  ["cat > a <<EOF\nnever closed", []],
  ["echo 'never closed >", []],
])("%j", (command, edits) => expect(shellEdits(command, false)).toEqual(edits));

test.each([
  [`${HERE}\nnpm test`, [written]],
  [HERE, []],
  [`npm test && ${HERE}`, []],
])("when %j fails", (command, edits) => expect(shellEdits(command, true)).toEqual(edits));
