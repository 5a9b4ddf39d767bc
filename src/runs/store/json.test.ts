import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePlan } from "../../tasks/tasks.ts";
import { jsonFault } from "./json-fault.ts";
import { parseJson } from "./json.ts";

const parse = (text) => parseJson(new TextEncoder().encode(text), "plan.json");

test.each([
  ['{"seeds": [1],\n"seeds": [2]}', '"seeds" is given a second time on line 2.'],
  ['{"a": {"b": 1,\n\n"\\u0062": 2}}', "is given a second time on line 3."],
  ['{\n// mine\n"seeds": [1]}', "a comment, which JSON does not allow, begins on line 2."],
  ['{"seeds": [1] /* two */}', "a comment, which JSON does not allow, begins on line 1."],
  ['{\n"seeds": [1],\n}', "a comma follows the last item on line 2."],
  ['{\n"seeds": [1,\n]}', "a comma follows the last item on line 2."],
  ["{\n'seeds': [1]}", "a name in double quotes is needed at 'seeds': [1]} on line 2."],
  ['{\n"fieldTable": True\n}', "a value is needed at True on line 2."],
  ['{"teams": ["C:\\mine"]}', "a stray backslash"],
  ['{\n"seeds": [1]', "a comma or a closing bracket is needed where the file ends on line 2."],
])("%j is refused with its cause and line", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("but for repeated keys, it refuses just what JSON.parse does", () => {
  const piece = fc.constantFrom(...'{}[],:"\\ \n\t01-.ea'.split(""), "true", '"a"', "");
  fc.assert(
    fc.property(fc.json({ maxDepth: 2 }), fc.nat(), fc.nat(1), piece, (json, place, cut, added) => {
      expect(jsonFault(json)).toBeUndefined();
      const at = place % json.length;
      const text = json.slice(0, at) + added + json.slice(at + cut);
      const fault = jsonFault(text);
      fc.pre(!fault?.cause.includes("second time"));
      if (!fault) expect(() => JSON.parse(text)).not.toThrow();
      else expect(() => JSON.parse(text)).toThrow(SyntaxError);
    }),
    { numRuns: 2000 },
  );
});

test("a plan of millions of values is refused by its size", () => {
  expect(() => parsePlan({ task: "beacon", teams: Array(5e6).fill(1) })).toThrow("at most 50,000 values");
});
