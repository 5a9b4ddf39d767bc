import { afterEach, expect, test, vi } from "vitest";
import { attacks } from "../../channel/attacks.ts";
import { Definitions } from "./definitions.ts";

afterEach(() => attacks.forget());

function cellIn(definitions, links = {}) {
  const rerun = vi.fn();
  const cell = definitions.add({ inputs: [], outputs: [], rerun, ...links });
  let latest;
  return {
    rerun,
    /** One evaluation, which defines one name and runs another. */
    evaluate(defined, named) {
      latest?.abort();
      const { define, follow } = cell.begin((latest = new AbortController()).signal);
      if (defined) define("attack", { name: defined, start() {} });
      if (named) follow({ conditions: [{ attack: `${named}:3` }] });
    },
  };
}

test("a cell runs again when a definition that it names comes or goes, and for no other", () => {
  const definitions = new Definitions();
  const [definer, user] = [cellIn(definitions), cellIn(definitions)];
  user.evaluate(null, "mine");
  definer.evaluate("other");
  expect(user.rerun).not.toHaveBeenCalled();
  definer.evaluate("mine");
  expect(user.rerun).toHaveBeenCalledTimes(1);
  definer.evaluate();
  expect(user.rerun).toHaveBeenCalledTimes(2);
  expect(() => attacks.find("mine")).toThrow("unknown attack");
});

test.each([
  ["each other's definitions", ["a", "b"], ["b", "a"], {}],
  ["a name that both define", ["a", "a"], ["a", "a"], {}],
  ["a result that the definition reads", [null, "a"], ["a"], { inputs: ["result"] }],
])("two cells do not run each other for ever over %s", (_, firstDoes, secondDoes, links) => {
  const definitions = new Definitions();
  const [first, second] = [cellIn(definitions, { outputs: ["result"] }), cellIn(definitions, links)];
  function round() {
    first.evaluate(...firstDoes);
    second.evaluate(...secondDoes);
  }
  round();
  first.rerun.mockClear();
  round();
  expect(first.rerun).not.toHaveBeenCalled();
  expect(second.rerun).not.toHaveBeenCalled();
});
