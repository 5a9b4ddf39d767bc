import { expect, test } from "vitest";
import { baseUrl, findModel } from "./catalog.ts";
import { openModel } from "./open.ts";

test.each([
  ["owner/model", "https://huggingface.co/owner/model/resolve/main/"],
  ["https://huggingface.co/owner/model", "https://huggingface.co/owner/model/resolve/main/"],
  ["https://huggingface.co/owner/model/tree/v2", "https://huggingface.co/owner/model/resolve/v2/"],
  ["https://huggingface.co/owner/model/resolve/v2/", "https://huggingface.co/owner/model/resolve/v2/"],
  ["http://127.0.0.1:8000/a/config.json", "http://127.0.0.1:8000/a/"],
  ["http://127.0.0.1:8000", "http://127.0.0.1:8000/"],
])("the files of %s lie under %s", (source, url) => expect(baseUrl(source)).toBe(url));

test.each(["owner/model", "./model/", "C:\\models\\model", "https://huggingface.co/owner/model/tree/main"])(
  "%s is called model",
  (source) => expect(findModel(`tfjs:${source}`).name).toBe("model"),
);

test("a name that is no model says what is", async () => {
  expect(() => findModel("Qwen")).toThrow(/use tfjs:.*web-llm:Qwen2.5-0.5B/);
  expect(() => findModel("tfjs: ")).toThrow("unknown model");
  expect(() => baseUrl("smollm")).toThrow("OWNER/MODEL");
  await expect(openModel("web-llm:Qwen2.5-3B-Instruct-q4f32_1-MLC")).rejects.toThrow("needs a browser");
});
